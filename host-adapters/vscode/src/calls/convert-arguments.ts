// Carries arguments between the form and the JSON document. They stay text, so no digit changes.

import { applyEdits, findNodeAtLocation, format, modify, type Node, parseTree } from 'jsonc-parser';
import type { Backend } from '../backend/backend';
import { type Field, type Item, requests, type Value, type Values } from '../backend/protocol';
import type { Arguments } from './last-arguments';

export function asValues({ fields }: Item, entered: Arguments | undefined): Values {
  if (!entered) return {};
  const valueFor = (field: Field): Value | undefined =>
    'json' in entered
      ? readMember(entered.json, field)
      : new Map(Object.entries(entered.values)).get(field.name);
  const values = fields.map((field) => [field.name, valueFor(field)] as const);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined)) as Values;
}

/** The item's template with all that was typed in it, also what the form objects to. */
export async function asJson(
  backend: Backend,
  item: Item,
  entered: Arguments | undefined,
): Promise<string> {
  if (!entered) return item.template;
  if ('json' in entered) return entered.json;

  // The backend writes values only when it finds no fault, and a missing one would be a fault.
  const schema = withMember(item.schema, 'required', []);
  const check = (values: [string, Value][]) =>
    backend.request(requests.checkForm, { schema, values: Object.fromEntries(values) });
  const typed = Object.entries(asValues(item, entered));
  const { problems } = await check(typed);
  let { json } = await check(typed.filter(([name]) => !Object.hasOwn(problems, name)));

  const template = JSON.parse(item.template) as Record<string, unknown>;
  const wrong = typed.filter(([name]) => Object.hasOwn(problems, name));
  const blank = Object.entries(template).filter(([name]) => !findMember(json, name));
  for (const [name, value] of [...blank, ...wrong]) json = withMember(json, name, value);
  return applyEdits(json, format(json, undefined, { insertSpaces: true, tabSize: 2 }));
}

function withMember(json: string, name: string, value: unknown): string {
  return applyEdits(json, modify(json, [name], value, {}));
}

function findMember(json: string, name: string): Node | undefined {
  const root = parseTree(json);
  return root && findNodeAtLocation(root, [name]);
}

function readMember(json: string, field: Field): Value | undefined {
  const node = findMember(json, field.name);
  if (!node) return undefined;
  const source = ({ offset, length }: Node): string => json.slice(offset, offset + length);
  const text = (each: Node): string => (each.type === 'string' ? String(each.value) : source(each));
  if (field.kind === 'json') return source(node);
  if (field.kind === 'boolean' && node.type === 'boolean') return node.value === true;
  if (field.kind === 'choices' && node.type === 'array') return node.children?.map(text);
  return text(node);
}
