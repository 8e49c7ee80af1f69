// Neovim within real tmux, and what reaches the terminal around it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { binary, createHome, startScriptedServer, textResult, until } from '../../e2e/support/index.mjs';
import { startTerminal } from '../../e2e/support/terminal.mjs';
import { repository } from './support/neovim.mjs';
import { refuseWithLink, withScriptedServer } from './support/setup.mjs';

const url = 'https://example.com/connect';

/** Has Neovim ask about a link, in a tmux with these `settings`. `received()` is all that tmux has sent out. */
async function askInTmux(t, { name = 'mail', settings = '' } = {}) {
  // Before the home goes, with its socket. `script` outlives the terminal around it.
  t.after(() => execFileSync('tmux', ['-S', join(home.path, 'inner'), 'kill-server']));
  const home = createHome(t);
  const server = await startScriptedServer(t, { tools: ['send'] });
  home.writeConfig({ [name]: server.entry });
  home.write('tmux.conf', settings);
  home.write(
    '.config/nvim/init.lua',
    `vim.opt.runtimepath:prepend([[${repository}]])
     vim.g.interlude = { cmd = [[${binary}]], remote = true }
     vim.schedule(function()
       require('interlude').request(vim.json.decode([==[${JSON.stringify(name)}]==]), 'tools/call', { name = 'send' }, function() end)
     end)`,
  );
  const log = join(home.path, 'terminal.log');
  const terminal = await startTerminal(t, home);
  const inner = 'tmux -S ~/inner -f ~/tmux.conf new-session nvim';
  await terminal.run(`TMUX= TERM=xterm-256color script -qfc '${inner}' ${log}`);
  const call = await server.next('tools/call');
  const received = () => (existsSync(log) ? readFileSync(log, 'utf8') : '');
  const before = received().length;
  call.fail({ code: -32042, message: 'Refused', data: { elicitations: [{ mode: 'url', elicitationId: '1', url, message: 'Go.' }] } });
  await terminal.shows(':Interlude to answer');
  return { server, terminal, received: () => received().slice(before) };
}

test('in tmux as it comes, a question rings, a link is copied, and a key after a pause retries', async (t) => {
  const { server, terminal, received } = await askInTmux(t);
  // A bell also ends an OSC sequence.
  await until('the bell', () => received().replaceAll(/\x1b][^\x07\x1b]*\x07/g, '').includes('\x07'));

  await terminal.enter(':Interlude');
  await terminal.shows('y copy');
  await terminal.type('y');
  await until('the clipboard', () => received().includes(`;${btoa(url)}`));

  await terminal.shows('is waiting for you');
  await sleep(3200);
  await terminal.type('j');
  (await server.next('tools/call')).reply(textResult('Sent.'));
  await until('the wait to end', async () => !(await terminal.text()).includes('is waiting for you'));
});

test("where tmux lets it through, the terminal is notified, and a server's name stays text", async (t) => {
  const name = 'mail\x07\x1b\\\x1b]2;title\x9c\x1b]52;c;QQ==';
  const { received } = await askInTmux(t, { name, settings: 'set -g allow-passthrough on' });
  const [, text] = await until('the notification', () => /\x1b]9;(.*?)\x1b\\/s.exec(received()));
  assert.match(text, /^Interlude: "mail.*" asks you to open a page at example\.com$/);
  assert.doesNotMatch(text, /\p{Cc}/u);
});

for (const bell of [true, false]) {
  test(`outside tmux, with bell = ${bell}`, async (t) => {
    const world = await withScriptedServer(t, { isTerminal: true, options: { cmd: binary, bell } });
    await refuseWithLink(world, url);
    await world.neovim.answer('m');
    await until('the clipboard', () => world.neovim.clipboard()[0]);
    const alerts = world.neovim.escapes.match(/\x1b]9;.*?\x07/g);
    assert.deepEqual(alerts, bell ? ['\x1b]9;Interlude: "mail" asks you to open a page at example.com\x1b\\\x07'] : null);
  });
}
