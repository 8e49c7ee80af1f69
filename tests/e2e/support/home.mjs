// A user's home in a temporary folder. Its $BROWSER only records links: nothing is ever opened.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';

import { until } from './until.mjs';

export const binary = resolve(process.env.INTERLUDE ?? join(import.meta.dirname, '../../../build/interlude'));

class Home {
  path = mkdtempSync(join(tmpdir(), 'interlude-'));
  workspace = join(this.path, 'workspace');
  configFile = join(this.path, '.config/interlude/mcp.json');
  /** A whole environment, which leaves out the real one's keyring, display and proxies. */
  env = {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    SHELL: '/bin/sh',
    HOME: this.path,
    XDG_CONFIG_HOME: join(this.path, '.config'),
    XDG_STATE_HOME: join(this.path, '.local/state'),
    XDG_RUNTIME_DIR: join(this.path, 'run'),
    BROWSER: join(this.path, 'opener'),
  };
  #children = [];
  #linksTaken = 0;

  constructor() {
    mkdirSync(this.workspace);
    mkdirSync(this.env.XDG_RUNTIME_DIR, { mode: 0o700 });
    this.write('opened', '');
    this.write('opener', '#!/bin/sh\nprintf \'%s\\n\' "$1" >> "${0%/*}/opened"\n', 0o755);
  }

  /** Replaces a file, named from the home, with a string or with JSON. Gives its full path. */
  write(name, content, mode = 0o644) {
    const file = resolve(this.path, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.new`, typeof content === 'string' ? content : JSON.stringify(content), { mode });
    renameSync(`${file}.new`, file);
    return file;
  }

  /** The user's file: entries by name, and the settings that stand under `interlude`. */
  writeConfig(servers, settings) {
    return this.write(this.configFile, { servers, interlude: settings });
  }

  /** Every link that the opener has been given. */
  opened() {
    return readFileSync(join(this.path, 'opened'), 'utf8').split('\n').slice(0, -1);
  }

  /** Waits for the first link that this has not yet returned. */
  nextOpened() {
    const index = this.#linksTaken++;
    return until('a link to be opened', () => this.opened()[index]);
  }

  /** Starts the binary, or `command`, in the workspace. `env` adds to the home's. */
  spawn(args, { command = binary, env, ...options } = {}) {
    const child = spawn(command, args, { cwd: this.workspace, env: { ...this.env, ...env }, ...options });
    child.stdin?.on('error', () => {}); // A process that has gone shows in its answers and status.
    this.#children.push(child);
    return child;
  }

  /** Runs it to its end, and gives `{ status, stdout, stderr }`. */
  async run(args, { input, ...options } = {}) {
    const child = this.spawn(args, options);
    child.stdin.end(input);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { status, stdout, stderr };
  }

  async remove() {
    const running = this.#children.filter((child) => child.kill('SIGKILL'));
    await Promise.all(running.map((child) => once(child, 'exit')));
    // A backend whose editor has just ended still writes its history. Node's own retries would not
    // look for new files.
    await until(`${this.path} to be removed`, () => {
      try {
        rmSync(this.path, { recursive: true, force: true });
        return true;
      } catch (error) {
        if (error.code !== 'ENOTEMPTY') throw error;
        return false;
      }
    });
  }
}

export function createHome(t) {
  const home = new Home();
  t.after(() => home.remove());
  return home;
}
