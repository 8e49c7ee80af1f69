import * as vscode from 'vscode';
import type { Backend } from '../backend/backend';
import { requests } from '../backend/protocol';
import { sayBriefly } from '../ui/errors';
import type { Results } from './results';

/** Lists what editors, agents and commands have called, and reopens a result that is still held. */
export async function showHistory(backend: Backend, results: Results): Promise<void> {
  const { entries } = await backend.request(requests.history, {});
  const picked = await vscode.window.showQuickPick(
    entries.map((entry) => ({
      entry,
      label: `$(${entry.result === undefined ? 'blank' : 'go-to-file'}) ${entry.name}`,
      description: entry.server,
      detail: `${new Date(entry.time).toLocaleString(vscode.env.language)} · ${entry.detail}`,
    })),
    {
      title: 'History',
      placeHolder:
        entries.length > 0
          ? 'Pick a call that has an icon to reopen its result'
          : 'Nothing has been called yet',
      matchOnDescription: true,
      matchOnDetail: true,
    },
  );
  if (!picked) return;
  const { name, result: id } = picked.entry;
  if (id === undefined) sayBriefly("Only this window's recent results are kept.");
  else await results.show(name, await backend.request(requests.result, { id }));
}
