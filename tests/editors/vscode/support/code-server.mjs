// Starts real VS Code, as code-server, in a test's home and with the extension installed.
import { once } from 'node:events';
import { cpSync, existsSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { findProgram } from '../../../e2e/support/find-program.mjs';
import { binary, until } from '../../../e2e/support/index.mjs';

export const extensionFolder = join(import.meta.dirname, '../../../../host-adapters/vscode');

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  // On a slow machine a tooltip opens under the resting pointer, and covers the next row for good.
  'workbench.hover.delay': 600_000,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'security.workspace.trust.startupPrompt': 'never',
  'files.autoSave': 'off',
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'json.schemaDownload.enable': false,
  'terminal.integrated.gpuAcceleration': 'off',
};

/** conda-forge's launcher joins its arguments into one, so its script is run directly. */
function codeServerCommand() {
  const launcher = realpathSync(findProgram('code-server'));
  const entry = join(dirname(launcher), '../share/code-server/out/node/entry.js');
  return existsSync(entry) ? [process.execPath, entry] : [launcher];
}

/** Gives `{ url, probeSocket, stop }`. Workbench.start describes the options. */
export async function startCodeServer(home, { vsix, settings, workspaceTrust, forwardPorts }) {
  const [command, ...prefix] = codeServerCommand();
  const extensions = join(home.path, 'extensions');
  const args = [...prefix, '--user-data-dir', join(home.path, 'data'), '--extensions-dir', extensions];
  const probeSocket = join(home.path, 'probe');
  const env = { EXTENSIONS_GALLERY: '{}', PROBE_SOCKET: probeSocket, ...(!forwardPorts && { VSCODE_PROXY_URI: '' }) };

  home.write('data/User/settings.json', { ...quietSettings, ...settings });
  cpSync(join(import.meta.dirname, 'probe'), join(extensions, 'probe'), { recursive: true });
  if (vsix) {
    const { status, stderr } = await home.run([...args, '--install-extension', vsix], { command, env });
    if (status !== 0) throw new Error(`cannot install ${vsix}: ${stderr}`);
  } else {
    const { build } = await import(pathToFileURL(join(extensionFolder, 'scripts/build.mjs')));
    await build();
    symlinkSync(extensionFolder, join(extensions, 'interlude'));
    home.write('data/Machine/settings.json', { 'interlude.path': binary });
  }

  args.push('--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-telemetry', '--disable-update-check');
  if (!workspaceTrust) args.push('--disable-workspace-trust');
  // In a group of its own, so that its extension host and terminals end with it.
  const server = home.spawn(args, { command, env, detached: true });
  const exited = once(server, 'exit');
  const kill = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.once('exit', kill);
  let output = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => (output += chunk));

  const origin = await until('code-server to listen', () => {
    if (server.exitCode !== null) throw new Error(`code-server has exited:\n${output}`);
    return /listening on (http:\S+)/.exec(output)?.[1];
  }, 90_000);
  return {
    url: `${origin}?folder=${encodeURIComponent(home.workspace)}`,
    probeSocket,
    async stop() {
      kill();
      await exited;
    },
  };
}
