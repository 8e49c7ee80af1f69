import * as vscode from 'vscode';
import type { Backend } from '../backend/backend';
import { type ItemKind, requests } from '../backend/protocol';
import { ItemNode } from '../servers/nodes';
import { chooseServer } from '../servers/choose';
import type { Commands } from '../ui/commands';
import { fillForm } from '../ui/form';
import type { ArgumentsDocument } from './arguments-document';
import { asJson, asValues } from './convert-arguments';
import { showHistory } from './history';
import type { LastArguments } from './last-arguments';
import type { Results } from './results';
import type { Runner, Target } from './runner';

export interface Calls {
  backend: Backend;
  runner: Runner;
  results: Results;
  document: ArgumentsDocument;
  last: LastArguments;
}

export function callCommands(calls: Calls): Commands {
  const withTarget =
    (kind: ItemKind, act: (calls: Calls, target: Target) => Promise<void>) =>
    async (node: unknown) => {
      const target = node instanceof ItemNode ? node : await chooseItem(calls.backend, kind, node);
      if (target) await act(calls, target);
    };
  return {
    'interlude.runTool': withTarget('tools', runFromForm),
    'interlude.showItem': (node) => node instanceof ItemNode && fillAndRun(calls, node),
    'interlude.runToolWithJson': withTarget('tools', editJson),
    'interlude.readResource': withTarget('resources', runFromForm),
    'interlude.getPrompt': withTarget('prompts', runFromForm),
    'interlude.runArguments': () => runFromDocument(calls),
    'interlude.showWholeResult': (uri) => calls.results.showWhole(uri),
    'interlude.showHistory': () => showHistory(calls.backend, calls.results),
    'interlude.demo': () => runDemo(calls),
  };
}

function runFromForm(calls: Calls, target: Target): Promise<void> {
  return target.item.fields.length > 0 ? fillAndRun(calls, target) : calls.runner.run(target);
}

/** Also for a click on a row, which is not to run a tool that the user only meant to look at. */
async function fillAndRun(calls: Calls, target: Target): Promise<void> {
  const { backend, last, runner } = calls;
  const { schema, fields, label, description } = target.item;
  const draft = new Map(Object.entries(asValues(target.item, await last.get(target))));
  const filled = await fillForm({
    title: `${target.server.label}: ${label}`,
    fields,
    description,
    draft,
    onDidChangeDraft: () => {
      last.keep(target, { values: Object.fromEntries(draft) });
    },
    submit: '$(play) Run',
    exits: [['json', '$(json) Edit as JSON']],
    check: (values) => backend.request(requests.checkForm, { schema, values }),
    token: new vscode.CancellationTokenSource().token,
  });
  if (!filled) return;

  const { exit, values, json } = filled;
  if (exit === 'json') await editJson(calls, target);
  else await last.keepDuring(target, { values }, () => runner.run(target, json));
}

async function editJson({ backend, document, last }: Calls, target: Target): Promise<void> {
  await document.open(target, await asJson(backend, target.item, await last.get(target)));
}

async function runFromDocument({ document, last, runner }: Calls): Promise<void> {
  const { target, json } = await document.read();
  await last.keepDuring(target, { json }, () => runner.run(target, json));
}

async function runDemo({ backend, runner }: Calls): Promise<void> {
  const { server, tool } = await backend.request(requests.demo, {});
  const { items } = await backend.request(requests.catalog, { server, kind: 'tools' });
  const item = items.find(({ name }) => name === tool);
  if (!item) throw new Error(`The demo's server has no tool "${tool}". Reinstall Interlude.`);
  await runner.run({ server: { name: server, label: server }, kind: 'tools', item });
}

async function chooseItem(
  backend: Backend,
  kind: ItemKind,
  node: unknown,
): Promise<Target | undefined> {
  const server = await chooseServer(backend, node, ({ state }) => state !== 'disabled');
  if (!server) return undefined;

  // Not in a busy quick pick: listing may first need an answer, whose page would close it.
  const { items } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: `Listing ${kind}` },
    () => backend.request(requests.catalog, { server: server.name, kind, templates: true }),
  );
  if (items.length === 0) {
    void vscode.window.showInformationMessage(`"${server.label}" offers no ${kind}.`);
    return undefined;
  }
  const picked = await vscode.window.showQuickPick(
    items.map((item) => ({ item, label: item.label, detail: item.description })),
    { title: server.label, placeHolder: `Search its ${kind}`, matchOnDetail: true },
  );
  return picked && { server, kind, item: picked.item };
}
