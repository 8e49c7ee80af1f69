import * as vscode from 'vscode';
import type { Backend } from '../backend/backend';
import { type ControlAction, requests, type Server } from '../backend/protocol';
import type { Results } from '../calls/results';
import type { Commands } from '../ui/commands';
import { sayBriefly } from '../ui/errors';
import { chooseServer } from './choose';

export function serverCommands(backend: Backend, results: Results): Commands {
  const control = (action: ControlAction, done: string) => async (node: unknown) => {
    const server = await chooseServer(backend, node, (each) => fits(each, action));
    if (!server || (action === 'remove' && !(await confirmRemoval(server)))) return;
    await backend.request(requests.control, { server: server.name, action });
    sayBriefly(`${done} "${server.label}".`);
  };

  return {
    'interlude.server.start': control('start', 'Started'),
    'interlude.server.restart': control('restart', 'Restarted'),
    'interlude.server.stop': control('stop', 'Stopped'),
    'interlude.server.signIn': control('signIn', 'Signed in to'),
    'interlude.server.signOut': control('signOut', 'Signed out of'),
    'interlude.server.forgetInputs': control('forgetInputs', 'Forgot the inputs of'),
    'interlude.server.remove': control('remove', 'Removed'),
    'interlude.server.log': async (node) => {
      const server = await chooseServer(backend, node);
      if (!server) return;
      const { lines } = await backend.request(requests.log, { server: server.name });
      const text = [...lines, ...(server.error ? [server.error] : [])].join('\n');
      await results.showText(`${server.label}.log`, text || 'The server has logged nothing.');
    },
  };
}

/** The palette also offers a sign-in that no server has asked for, as some make it optional. */
function fits({ actions, remote, signIn, state }: Server, action: ControlAction): boolean {
  const maySignIn = remote && !signIn && state !== 'disabled';
  return actions.includes(action) || (maySignIn && action.startsWith('sign'));
}

async function confirmRemoval({ label, file }: Server): Promise<boolean> {
  const options = { modal: true, detail: `Its entry is deleted from ${file}.` };
  return Boolean(await vscode.window.showWarningMessage(`Remove "${label}"?`, options, 'Remove'));
}
