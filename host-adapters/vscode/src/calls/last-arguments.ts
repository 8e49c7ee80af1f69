import type * as vscode from 'vscode';
import { BackendLost } from '../backend/backend';
import type { Values } from '../backend/protocol';
import { messageOf } from '../text';
import type { Target } from './runner';

/** Where release 0.1.0 kept arguments, in the clear. */
const clearStorageKey = 'lastArguments.v1';
const entryLimit = 100;

/** As they were last entered: in the form, or in the document. */
export type Arguments = { values: Values } | { json: string };

type Storage = Pick<vscode.ExtensionContext, 'secrets' | 'workspaceState' | 'storageUri'>;

/**
 * The arguments last entered for each tool in this workspace, in memory. Any of them may be a
 * secret, so those that must outlast a reload, as no call with them has been answered, are also in
 * VS Code's encrypted storage.
 */
export class LastArguments {
  private readonly entries = new Map<string, Arguments>();
  private readonly unanswered = new Set<string>();
  private readonly secretKey: string;
  private loading: Promise<void> | undefined;
  private saving = Promise.resolve();
  private isSaveDue = false;

  constructor(
    private readonly storage: Storage,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.secretKey = `unansweredArguments.v1 ${storage.storageUri?.path ?? ''}`;
    type Clear = [string, { values?: Values; json?: string }][];
    const clear = storage.workspaceState.get<Clear>(clearStorageKey);
    for (const [key, { values = {}, json }] of clear ?? []) {
      this.entries.set(key, json === undefined ? { values } : { json });
    }
    if (clear) void storage.workspaceState.update(clearStorageKey, undefined);
  }

  async get(target: Target): Promise<Arguments | undefined> {
    // Not at start-up, as it may ask the user to unlock a keyring.
    await (this.loading ??= this.load());
    return this.entries.get(keyOf(target));
  }

  /** Only after `get`. */
  keep(target: Target, entered: Arguments): void {
    const key = keyOf(target);
    this.entries.delete(key);
    this.entries.set(key, entered);
    this.unanswered.add(key);
    for (const oldest of [...this.entries.keys()].slice(0, -entryLimit)) {
      this.entries.delete(oldest);
      this.unanswered.delete(oldest);
    }
    this.saveSoon();
  }

  /** Keeps what is sent until `call` has its answer. What is typed meanwhile stays longer. */
  async keepDuring(target: Target, sent: Arguments, call: () => Promise<void>): Promise<void> {
    this.keep(target, sent);
    try {
      await call();
    } catch (error) {
      if (!(error instanceof BackendLost)) this.release(keyOf(target), sent);
      throw error;
    }
    this.release(keyOf(target), sent);
  }

  private release(key: string, sent: Arguments): void {
    if (this.entries.get(key) === sent && this.unanswered.delete(key)) this.saveSoon();
  }

  private async load(): Promise<void> {
    try {
      const stored = (await this.storage.secrets.get(this.secretKey)) ?? '[]';
      for (const [key, entered] of JSON.parse(stored) as [string, Arguments][]) {
        this.entries.set(key, entered);
        this.unanswered.add(key);
      }
    } catch {
      this.log.warn('The arguments typed before the last reload cannot be read.');
    }
  }

  /** One write at a time, however fast the user types. */
  private saveSoon(): void {
    if (this.isSaveDue) return;
    this.isSaveDue = true;
    this.saving = this.saving
      .then(async () => {
        this.isSaveDue = false;
        const kept = [...this.entries].filter(([key]) => this.unanswered.has(key));
        if (kept.length > 0) await this.storage.secrets.store(this.secretKey, JSON.stringify(kept));
        else await this.storage.secrets.delete(this.secretKey);
      })
      .catch((error: unknown) => {
        this.log.warn(`Typed arguments will not outlast a reload: ${messageOf(error)}`);
      });
  }
}

function keyOf({ server, kind, item }: Target): string {
  return JSON.stringify([server.name, kind, item.name]);
}
