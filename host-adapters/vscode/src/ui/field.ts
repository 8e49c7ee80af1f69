// One field of a form: how its value reads, and the input that changes it.

import * as vscode from 'vscode';
import type { Field, Value } from '../backend/protocol';
import { joined, shortened, withoutIcons, withoutLinks } from '../text';
import { pickOne, untilAccepted } from './pick';

export interface FieldPrompt {
  field: Field;
  title: string;
  current: Value | undefined;
  /** The backend's objection to a value, if it has one. */
  problemWith: (value: Value) => Promise<string | undefined>;
  /** Told of each keystroke, so that Escape loses none. */
  onType: (text: string) => void;
  token: vscode.CancellationToken;
}

/** A value of `undefined` leaves the field out. */
type Entry = { value: Value | undefined };

/** Resolves to nothing if the user backs out. */
export function askField(prompt: FieldPrompt): Promise<Entry | undefined> {
  switch (prompt.field.kind) {
    case 'boolean':
    case 'choice':
      return askChoice(prompt);
    case 'choices':
      return askChoices(prompt);
    default:
      return askText(prompt);
  }
}

export function describeValue(field: Field, value: Value | undefined): string {
  if (value === undefined || value === '') return field.required ? '(required)' : '(not set)';
  if (field.secret) return '= ••••••••';
  if (typeof value === 'boolean') return value ? '= Yes' : '= No';
  const labels = [value]
    .flat()
    .map((each) => field.options?.find((option) => option.value === each)?.label ?? each);
  return labels.length > 0 ? `= ${withoutIcons(shortened(labels.join(', '), 200))}` : '(none)';
}

function explain(field: Field): string {
  const hint = joined([!field.required && 'optional', field.hint], ', ');
  return joined([field.label, field.description, hint], ' · ');
}

function askText(prompt: FieldPrompt): Promise<Entry | undefined> {
  const { field, title, current, problemWith, onType, token } = prompt;
  const box = vscode.window.createInputBox();
  Object.assign(box, {
    title,
    prompt: withoutLinks(explain(field)),
    placeholder: field.label,
    value: typeof current === 'string' ? current : '',
    password: field.secret,
    ignoreFocusOut: true,
  });
  const check = async (value: string): Promise<Entry | undefined> => {
    const problem = await problemWith(value);
    if (value !== box.value) return undefined;
    box.validationMessage = problem && withoutLinks(problem);
    return problem ? undefined : { value };
  };
  box.onDidChangeValue((text) => {
    onType(text);
    // A check that fails is reported when the value is accepted.
    check(text).catch(() => undefined);
  });
  return untilAccepted(box, token, () => check(box.value));
}

function askChoice({ field, title, current, token }: FieldPrompt): Promise<Entry | undefined> {
  const items: (vscode.QuickPickItem & Entry)[] =
    field.kind === 'boolean'
      ? [
          { label: 'Yes', value: true },
          { label: 'No', value: false },
        ]
      : [...(field.options ?? [])];
  if (!field.required && field.default === undefined) {
    items.push({ label: '$(circle-slash) Leave unset', value: undefined });
  }
  const active = current === undefined ? undefined : items.find(({ value }) => value === current);
  return pickOne(items, { title, placeholder: explain(field), active, token });
}

async function askChoices(prompt: FieldPrompt): Promise<Entry | undefined> {
  const { field, title, current, token } = prompt;
  const chosen = Array.isArray(current) ? current : [];
  const picked = await vscode.window.showQuickPick(
    (field.options ?? []).map((option) => ({ ...option, picked: chosen.includes(option.value) })),
    { title, placeHolder: explain(field), canPickMany: true, ignoreFocusOut: true },
    token,
  );
  return picked && { value: picked.map(({ value }) => value) };
}
