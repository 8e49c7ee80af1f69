// The rows of the Servers view. Commands get these back as their argument.

import * as vscode from 'vscode';
import type { Item, ItemKind, Server } from '../backend/protocol';
import { joined } from '../text';

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

const stateIcons: Record<Server['state'], [icon: string, color?: string]> = {
  stopped: ['circle-large-outline'],
  starting: ['loading~spin'],
  running: ['pass-filled', 'testing.iconPassed'],
  failed: ['error', 'list.errorForeground'],
  disabled: ['circle-slash', 'disabledForeground'],
  untrusted: ['workspace-untrusted', 'list.warningForeground'],
};

const signInWords = { signedOut: 'signed out', signingIn: 'signing in', signedIn: 'signed in' };

const kinds = {
  tools: { heading: 'Tools', icon: 'tools' },
  resources: { heading: 'Resources', icon: 'file' },
  prompts: { heading: 'Prompts', icon: 'comment' },
};

export function describeServer({ state, revision, signIn }: Server): string {
  return joined([state, signIn && signInWords[signIn], revision], ' · ');
}

export class ServerNode extends vscode.TreeItem {
  constructor(readonly server: Server) {
    super(server.label, server.error ? Expanded : server.state === 'disabled' ? None : Collapsed);
    const [icon, color] = stateIcons[server.state];
    // VS Code remembers by its id whether a row is open, and a failure is to open it.
    this.id = JSON.stringify([server.name, server.error]);
    this.description = describeServer(server);
    this.tooltip = joined([server.summary, this.description, server.file, server.error], '\n');
    this.iconPath = new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined);
    this.contextValue = ['server', server.scope, ...server.actions].join(' ');
  }
}

export class GroupNode extends vscode.TreeItem {
  constructor(
    readonly server: Server,
    readonly kind: ItemKind,
  ) {
    super(kinds[kind].heading, kind === 'tools' ? Expanded : Collapsed);
    this.id = JSON.stringify([server.name, kind]);
  }
}

export class ItemNode extends vscode.TreeItem {
  constructor(
    readonly server: Server,
    readonly kind: ItemKind,
    readonly item: Item,
  ) {
    super(item.label);
    this.description = item.description;
    this.tooltip = joined([item.label, item.description], '\n');
    this.iconPath = new vscode.ThemeIcon(kinds[kind].icon);
    this.contextValue = kind;
    this.command = { title: 'Show', command: 'interlude.showItem', arguments: [this] };
  }
}

/** A sentence, and what a click on it does. */
export class NoteNode extends vscode.TreeItem {
  constructor(text: string, icon?: string, command?: string, argument?: unknown) {
    super(text);
    if (icon) this.iconPath = new vscode.ThemeIcon(icon);
    if (command) this.command = { title: text, command, arguments: [argument] };
  }
}
