import * as vscode from 'vscode';
import type { CheckedForm, Field, Value, Values } from '../backend/protocol';
import { askField, describeValue } from './field';
import { pickOne, separator } from './pick';

/** What has been entered, by field name. It outlives the quick picks, so that Escape loses nothing. */
export type Draft = Map<string, Value>;

export interface Form<Exit extends string> {
  title: string;
  /** What sending agrees to. */
  message?: string | undefined;
  /** What sending does. */
  description?: string;
  fields: Field[];
  draft: Draft;
  onDidChangeDraft?: () => void;
  /** The label of the row that sends the form. */
  submit: string;
  /** Other ways out, each with its label. */
  exits: [Exit, string][];
  check: (values: Values) => Promise<CheckedForm>;
  /** Takes the form down. */
  token: vscode.CancellationToken;
}

export interface Filled<Exit extends string> {
  exit: Exit | 'submit';
  values: Values;
  /** For `submit`, the values as an object's text. */
  json: string;
}

type Row<Exit extends string> = vscode.QuickPickItem & { field?: Field; exit?: Exit | 'submit' };

/**
 * Asks for each field that plainly needs a value, then lists every field for review. Only the
 * backend judges the values. Resolves to nothing if the user closes the review.
 */
export async function fillForm<Exit extends string>(
  form: Form<Exit>,
): Promise<Filled<Exit> | undefined> {
  const missing = form.fields.filter((field) => {
    const isExpected = field.required || field.secret || form.fields.length === 1;
    return isExpected && valueOf(form, field) === undefined;
  });
  for (const [index, field] of missing.entries()) {
    const step = missing.length > 1 ? ` (${index + 1}/${missing.length})` : '';
    if (!(await edit(form, field, form.title + step))) break;
  }

  while (!form.token.isCancellationRequested) {
    const values = Object.fromEntries(form.draft);
    const checked = await form.check(values);
    const problems = new Map(Object.entries(checked.problems));
    const row = await review(form, problems);
    if (!row) break;

    const field = row.exit === 'submit' ? firstWrong(form.fields, problems) : row.field;
    if (field) await edit(form, field, form.title);
    else if (row.exit) return { exit: row.exit, values, json: checked.json };
  }
  return undefined;
}

function valueOf({ draft }: Form<string>, field: Field): Value | undefined {
  return draft.get(field.name) ?? field.default;
}

function firstWrong(fields: Field[], problems: Map<string, string>): Field | undefined {
  return fields.find(({ name }) => problems.has(name));
}

async function edit(form: Form<string>, field: Field, title: string): Promise<boolean> {
  const set = (value: Value | undefined): void => {
    if (value === undefined) form.draft.delete(field.name);
    else form.draft.set(field.name, value);
    form.onDidChangeDraft?.();
  };
  const entry = await askField({
    onType: set,
    field,
    title,
    current: valueOf(form, field),
    token: form.token,
    problemWith: async (value) => {
      const { problems } = await form.check({ [field.name]: value });
      return new Map(Object.entries(problems)).get(field.name);
    },
  });
  if (entry) set(entry.value);
  return entry !== undefined;
}

function review<Exit extends string>(
  form: Form<Exit>,
  problems: Map<string, string>,
): Promise<Row<Exit> | undefined> {
  const fieldRows = form.fields.map((field): Row<Exit> => {
    const problem = problems.get(field.name);
    return {
      field,
      label: `$(${problem ? 'error' : 'edit'}) ${field.label}`,
      description: describeValue(field, valueOf(form, field)),
      detail: problem ?? field.description,
    };
  });
  const rows: Row<Exit>[] = [
    { label: form.submit, exit: 'submit', detail: form.message ?? form.description ?? '' },
    separator(),
    ...fieldRows,
    separator(),
    ...form.exits.map(([exit, label]) => ({ exit, label })),
  ];
  // A second Enter, after the one that opened a server's form, must not send its defaults.
  const isUntouched = form.message !== undefined && form.draft.size === 0;
  const start = firstWrong(form.fields, problems) ?? (isUntouched ? form.fields[0] : undefined);
  return pickOne(rows, {
    title: form.title,
    placeholder:
      form.fields.length > 0
        ? 'Review the values. Pick a field to change it.'
        : 'It takes no values.',
    active: start && fieldRows.find(({ field }) => field === start),
    token: form.token,
  });
}
