// A real terminal: a shell in the home's workspace, inside a tmux server of its own.
//
//   const terminal = await startTerminal(t, home);
//   await terminal.run('interlude demo');
//   await terminal.shows('Open 127.0.0.1?');
//   await terminal.enter('n');
//   assert.equal(await terminal.status(), 4);
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

import { binary } from './home.mjs';
import { until } from './until.mjs';

export async function startTerminal(t, home, { columns = 100, env } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'interlude-terminal-'));
  symlinkSync(binary, join(folder, 'interlude'));
  const options = { cwd: folder, env: { ...home.env, PATH: `${folder}:${home.env.PATH}`, PS1: 'ready> ', ...env } };
  const tmux = async (...args) =>
    (await promisify(execFile)('tmux', ['-S', join(folder, 'tmux'), '-f', '/dev/null', ...args], options)).stdout;

  await tmux('new-session', '-d', '-n', 'shell', '-x', String(columns), '-y', '50', '-c', home.workspace, 'sh', '-i');
  t.after(async () => {
    await tmux('kill-server');
    rmSync(folder, { recursive: true, force: true });
  });

  const terminal = {
    /** All that was shown, with lines that the terminal wrapped joined again. */
    text: ({ colours } = {}) => tmux('capture-pane', '-t', 'shell', '-p', '-J', '-S', '-', ...(colours ? ['-e'] : [])),
    type: (text) => tmux('send-keys', '-t', 'shell', '-l', '--', text),
    /** A key by its tmux name, such as `C-c`. */
    press: (key) => tmux('send-keys', '-t', 'shell', key),
    enter: (line = '') => terminal.type(`${line}\r`),
    /** Moves to another tmux window, as tmux marks a bell only on one that is out of sight. */
    lookAway: () => tmux('new-window', 'cat'),
    hasRung: async () => (await tmux('display-message', '-p', '-t', 'shell', '#{window_bell_flag}')).trim() === '1',

    /** Waits for a string or a pattern, and gives the text. */
    async shows(wanted) {
      let text;
      const found = async () => {
        text = await terminal.text();
        return typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text);
      };
      await until(wanted, found).catch((error) => Promise.reject(new Error(`${error.message} in:\n${text}`)));
      return text;
    },

    /** Clears the screen and starts a command line. */
    async run(commandLine) {
      await terminal.shows(/ready> \s*$/);
      await tmux('send-keys', '-R', ';', 'clear-history');
      await terminal.enter(`${commandLine}; echo "[exit $?]"`);
    },

    async status() {
      const ending = /\[exit (\d+)\]/;
      return Number(ending.exec(await terminal.shows(ending))[1]);
    },
  };
  return terminal;
}
