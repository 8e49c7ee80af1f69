import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Backend } from '../backend/backend';
import { type Item, type ItemKind, itemKinds, requests, type Server } from '../backend/protocol';
import { messageOf, wrapped } from '../text';
import { GroupNode, ItemNode, NoteNode, ServerNode } from './nodes';
import type { Roster } from './roster';

interface Listing {
  items: Promise<Item[]>;
  /** Settles once they are no longer worth holding the view up for. */
  overdue: Promise<undefined>;
}

/** VS Code draws no row until it has them all, so one slow list would freeze the view. */
const listPatienceMilliseconds = 500;

/** What a side bar of the usual width shows of a server's child row. */
const rowLength = 32;

/** The Servers view. Looking at it starts nothing: only a running server is asked for its lists. */
export class ServersView implements vscode.TreeDataProvider<vscode.TreeItem>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** By server. Failures stay too, or a list that the user declined would ask at every redraw. */
  private readonly lists = new Map<string, Map<ItemKind, Listing>>();
  private signedIn = new Set<string>();
  private readonly subscriptions: vscode.Disposable;

  readonly onDidChangeTreeData = this.changed.event;

  constructor(
    private readonly backend: Backend,
    private readonly roster: Roster,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.window.createTreeView('interlude.servers', { treeDataProvider: this }),
      roster.onDidChange(() => {
        this.forgetStaleLists();
        this.changed.fire();
      }),
      backend.onServerNotification(({ server, method }) => {
        const kind = itemKinds.find((each) => method === `notifications/${each}/list_changed`);
        if (kind && this.lists.get(server)?.delete(kind)) this.changed.fire();
      }),
    );
  }

  refresh(): Promise<void> {
    this.lists.clear();
    return this.roster.refresh();
  }

  getTreeItem(node: vscode.TreeItem): vscode.TreeItem {
    return node;
  }

  getChildren(node?: vscode.TreeItem): vscode.ProviderResult<vscode.TreeItem[]> {
    if (node instanceof ServerNode) return detailsOf(node);
    if (node instanceof GroupNode) return this.itemsOf(node);
    return node ? [] : this.topRows();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private topRows(): vscode.TreeItem[] {
    const { problems, servers } = this.roster.current;
    const rows = [
      ...problems.map((text) => new NoteNode(text, 'warning', 'interlude.openConfig', text)),
      ...servers.map((server) => new ServerNode(server)),
    ];
    // An empty view says this in its welcome text.
    if (!vscode.workspace.isTrusted && rows.length > 0) {
      const text = "Restricted Mode: this workspace's servers are not read";
      rows.push(new NoteNode(text, 'shield', 'workbench.trust.manage'));
    }
    return rows;
  }

  private async itemsOf({ server, kind }: GroupNode): Promise<vscode.TreeItem[]> {
    try {
      const listing = this.list(server, kind);
      const items = await Promise.race([listing.items, listing.overdue]);
      if (!items) return [new NoteNode('Loading…', 'loading~spin')];
      if (items.length === 0) return [new NoteNode(`No ${kind}`)];
      return items.map((item) => new ItemNode(server, kind, item));
    } catch (error) {
      return [new NoteNode(messageOf(error), 'error', 'interlude.refresh')];
    }
  }

  private list({ name }: Server, kind: ItemKind): Listing {
    const lists = this.lists.get(name) ?? new Map<ItemKind, Listing>();
    const listing = lists.get(kind) ?? this.fetch(name, kind);
    this.lists.set(name, lists.set(kind, listing));
    return listing;
  }

  private fetch(server: string, kind: ItemKind): Listing {
    const items = this.backend
      .request(requests.catalog, { server, kind, templates: true })
      .then(({ items }) => items);
    const overdue = sleep(listPatienceMilliseconds, undefined);
    const settled = Promise.allSettled([items]);
    void Promise.race([settled, overdue]).then(async (wasInTime) => {
      if (wasInTime) return;
      await settled;
      this.changed.fire();
    });
    return { items, overdue };
  }

  /** A server may list other things after a restart or a sign-in. */
  private forgetStaleLists(): void {
    const namesOf = (test: (server: Server) => boolean): Set<string> =>
      new Set(this.roster.current.servers.filter(test).map(({ name }) => name));
    const running = namesOf(({ state }) => state === 'running');
    const signedIn = namesOf(({ signIn }) => signIn === 'signedIn');
    for (const name of this.lists.keys()) {
      const hasJustSignedIn = signedIn.has(name) && !this.signedIn.has(name);
      if (!running.has(name) || hasJustSignedIn) this.lists.delete(name);
    }
    this.signedIn = signedIn;
  }
}

function detailsOf(node: ServerNode): vscode.TreeItem[] {
  const { server } = node;
  const rows = wrapped(server.error ?? '', rowLength).map((line, index) => {
    const row = new NoteNode(line, index ? 'blank' : 'error', 'interlude.server.log', node);
    row.tooltip = server.error;
    return row;
  });
  switch (server.state) {
    case 'running':
      return [...rows, ...itemKinds.map((kind) => new GroupNode(server, kind))];
    case 'untrusted':
      return [...rows, new NoteNode('Review and start…', 'play', 'interlude.server.start', node)];
    case 'stopped':
      return [
        ...rows,
        new NoteNode('Start to see its tools', 'play', 'interlude.server.start', node),
      ];
    case 'failed':
      return [...rows, new NoteNode('Restart', 'debug-restart', 'interlude.server.restart', node)];
    case 'starting':
    case 'disabled':
      return rows;
  }
}
