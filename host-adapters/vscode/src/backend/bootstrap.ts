// Finds the backend's binary and starts its process.

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import * as vscode from 'vscode';

/** A change to one of these takes a new process. */
export const launchSettings = ['interlude.path', 'interlude.configFile'];

/** The setting, else the packaged binary, else the checkout's build, else a name for PATH. */
export function findBinary(extensionPath: string): string {
  const configured = pathSetting('path');
  if (configured) return configured;

  const name = process.platform === 'win32' ? 'interlude.exe' : 'interlude';
  const candidates = [path.join(extensionPath, 'bin', name)];
  const adapters = path.dirname(realpathSync(extensionPath));
  if (path.basename(adapters) === 'host-adapters') {
    candidates.push(path.join(adapters, '..', 'build', name));
  }
  return candidates.find((candidate) => existsSync(candidate)) ?? name;
}

export async function spawnBackend(binary: string): Promise<ChildProcess> {
  const configFile = pathSetting('configFile');
  const args = ['serve', '--stdio', ...(configFile ? ['--config', configFile] : [])];
  // VS Code sets this for its extensions. It would turn an Electron browser or server into Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  // Not in the workspace, where a relative path would name a file that nobody has trusted.
  const child = spawn(binary, args, { cwd: homedir(), env, windowsHide: true });
  try {
    await once(child, 'spawn');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'ENOENT' ? 'was not found' : `cannot be run (${code ?? message})`;
    throw new Error(
      `The program "${binary}" ${cause}. Install the extension's package for this platform, ` +
        'or set interlude.path to the interlude binary.',
      { cause: error },
    );
  }
  return child;
}

function pathSetting(name: string): string {
  const value = vscode.workspace.getConfiguration('interlude').get<string>(name, '').trim();
  return value.replace(/^~(?=$|[/\\])/, () => homedir());
}
