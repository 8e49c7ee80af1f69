// Has agents put their questions in this window: chat, whose servers VS Code's own MCP client
// starts, and command-line agents, through the terminal's environment.

import { homedir } from 'node:os';
import * as path from 'node:path';
import { parse } from 'jsonc-parser';
import * as vscode from 'vscode';
import type { Backend } from './backend/backend';
import type { Server } from './backend/protocol';
import type { Roster } from './servers/roster';

const socketVariable = 'INTERLUDE_SOCKET';
const discoverySetting = 'chat.mcp.discovery.enabled';

/** The workspace's files whose servers VS Code runs itself. */
function ownFiles(): string[] {
  const discovery = vscode.workspace
    .getConfiguration()
    .get<Record<string, boolean> | boolean>(discoverySetting);
  const readsCursors = typeof discovery === 'object' ? discovery['cursor-workspace'] : discovery;
  return [
    '.vscode/mcp.json',
    ...(isAtLeast(1, 118) ? ['.mcp.json'] : []),
    ...(readsCursors ? ['.cursor/mcp.json'] : []),
  ];
}

interface Entry {
  command?: unknown;
  args?: unknown;
}

export function offerToTerminals(
  backend: Backend,
  environment: vscode.EnvironmentVariableCollection,
): vscode.Disposable {
  // The socket ends with the backend, so it must not be restored with the window.
  environment.persistent = false;
  environment.description = 'Lets agents in this terminal ask for consent in this window';
  return backend.onDidStart(() => {
    if (backend.socket) environment.replace(socketVariable, backend.socket);
    else environment.delete(socketVariable);

    // So that `interlude mcp` is found when the extension is all that was installed.
    const { dir } = path.parse(backend.binary);
    if (path.isAbsolute(dir)) environment.append('PATH', path.delimiter + dir);
    else environment.delete('PATH');
  });
}

/** Each server is offered as itself, so that chat can name and switch its tools apart. */
export function offerToChat(backend: Backend, roster: Roster): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const announce = (): void => {
    changed.fire();
  };
  const watcher = vscode.workspace.createFileSystemWatcher('**/{mcp.json,.mcp.json}');
  let announced = '';

  return vscode.Disposable.from(
    changed,
    watcher,
    watcher.onDidCreate(announce),
    watcher.onDidChange(announce),
    watcher.onDidDelete(announce),
    vscode.workspace.onDidChangeConfiguration((change) => {
      const settings = ['interlude.offerServersToChat', discoverySetting];
      if (settings.some((name) => change.affectsConfiguration(name))) announce();
    }),
    roster.onDidChange(() => {
      const names = JSON.stringify(usable(roster).map(({ name }) => name));
      if (names !== announced) announce();
      announced = names;
    }),
    vscode.lm.registerMcpServerDefinitionProvider('interlude', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: async () => {
        if (!vscode.workspace.getConfiguration('interlude').get('offerServersToChat')) return [];
        const entries = await entriesThatVsCodeRuns();
        return usable(roster)
          .filter(({ name }) => !entries.some((entry) => serves(entry, name)))
          .map((server) => definitionOf(server, backend.binary));
      },
      // The socket is filled in last, so that a new backend does not look like a new server.
      resolveMcpServerDefinition: (definition: vscode.McpStdioServerDefinition) => {
        if (backend.socket) definition.env = { [socketVariable]: backend.socket };
        return definition;
      },
    }),
  );
}

/** Chat starts its servers unasked, which would raise a question for each untrusted one. */
function usable(roster: Roster): Server[] {
  return roster.current.servers.filter(
    ({ state }) => state !== 'disabled' && state !== 'untrusted',
  );
}

function definitionOf({ name, label }: Server, binary: string): vscode.McpStdioServerDefinition {
  const definition = new vscode.McpStdioServerDefinition(label, binary, [
    'mcp',
    `--server=${name}`,
  ]);
  // Started there, the gateway takes all of this window's folders for its workspace.
  definition.cwd = vscode.Uri.file(homedir());
  return definition;
}

/** Whether chat already has the server: under its name, or through an `interlude mcp` of the user's. */
function serves([key, entry]: [string, Entry | null], name: string): boolean {
  if (key === name) return true;
  const args = Array.isArray(entry?.args) ? entry.args.map(String) : [];
  const isGateway = path.parse(String(entry?.command)).name === 'interlude' && args[0] === 'mcp';
  const words = args.flatMap((arg) => arg.split(/(?<=^--\w+)=/));
  if (!isGateway || ['--', '--url', '--config'].some((flag) => words.includes(flag))) return false;
  const named = words.filter((_, index) => words[index - 1] === '--server');
  return named.length === 0 || named.includes(name);
}

/** Read here because the backend lists only one of the entries that share a name. */
async function entriesThatVsCodeRuns(): Promise<[string, Entry | null][]> {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const files = folders.flatMap(({ uri }) =>
    ownFiles().map((each) => vscode.Uri.joinPath(uri, each)),
  );
  const entries = files.map(async (file) => {
    try {
      const text = new TextDecoder().decode(await vscode.workspace.fs.readFile(file));
      const { servers, mcpServers } = parse(text) as Record<string, Record<string, Entry>>;
      return Object.entries({ ...servers, ...mcpServers });
    } catch {
      return [];
    }
  });
  return (await Promise.all(entries)).flat();
}

function isAtLeast(major: number, minor: number): boolean {
  return vscode.version.localeCompare(`${major}.${minor}`, 'en', { numeric: true }) >= 0;
}
