// What the end of a backend takes with it, and how the user hears of that.

import * as vscode from 'vscode';
import type { Questions } from '../questions/questions';
import { counted } from '../text';
import { showError } from '../ui/errors';
import type { Backend, Call } from './backend';
import type { Interaction } from './protocol';

const storageKey = 'unfinished.v1';

/** The server of each call and of each question. */
interface Unfinished {
  calls: string[];
  questions: string[];
}

/** An agent's question is left out: it lives in the agent's process, and is asked elsewhere. */
export function unfinishedOf(calls: Call[], interactions: Interaction[]): Unfinished {
  const own = interactions.filter(({ callers, attention }) => !callers.length && attention > 0);
  return { calls: calls.map(({ server }) => server), questions: own.map(({ server }) => server) };
}

export function describeLoss({ calls, questions }: Unfinished): string | undefined {
  const describe = (servers: string[], noun: string, preposition: string): string[] =>
    servers.length === 0
      ? []
      : [`${counted(servers.length, noun)} ${preposition} ${[...new Set(servers)].join(', ')}`];
  const parts = [...describe(calls, 'call', 'to'), ...describe(questions, 'question', 'from')];
  if (parts.length === 0) return undefined;
  return `Lost: ${parts.join(' and ')}. Nothing is sent again by itself.`;
}

/**
 * An extension can neither hold up a reload nor store anything during one. So what is under way is
 * noted as it changes, and the next window reports what it finds. Dispose before the backend stops.
 */
export function reportLossOnReload(
  backend: Backend,
  questions: Questions,
  storage: vscode.Memento,
): vscode.Disposable {
  const left = storage.get<Unfinished>(storageKey);
  let noted = left && describeLoss(left);
  if (noted) showError(`This window was closed or reloaded while Interlude was at work. ${noted}`);

  let calls: Call[] = [];
  const note = (): void => {
    const interactions = questions.all().map(({ interaction }) => interaction);
    const unfinished = unfinishedOf(calls, interactions);
    const loss = describeLoss(unfinished);
    if (loss !== noted) void storage.update(storageKey, loss && unfinished);
    noted = loss;
  };
  note();
  return vscode.Disposable.from(
    questions.onDidChange(note),
    backend.onDidChangeCalls((current) => {
      calls = current;
      note();
    }),
  );
}
