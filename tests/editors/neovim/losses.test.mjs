// What quitting and later results must not lose, and what must not be left on disk.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { textResult } from '../../e2e/support/index.mjs';
import { refuseWithLink, withScriptedServer } from './support/setup.mjs';

const inputSchema = { type: 'object', properties: { token: { type: 'string' } }, required: ['token'] };
const tools = [{ name: 'send', inputSchema }];

for (const command of [':qa', ':q', ':wqa']) {
  test(`${command} during a wait says so and stays, and the call still finishes`, async (t) => {
    const world = await withScriptedServer(t);
    const { neovim, server } = world;
    await neovim.type(':edit notes<CR>');
    await refuseWithLink(world, 'https://example.com/connect');
    await neovim.answer('y');
    await neovim.sees('is waiting for you');
    await neovim.type(`${command}<CR>`);
    await neovim.sees('The call to mail/send');
    await neovim.type('<CR>');
    await neovim.sees('The call to mail/send has not ended. To quit anyway, add !');
    await neovim.until(`vim.fn.bufname() == 'notes' and vim.fn.bufnr('has not ended') == -1`);

    await neovim.type(':Interlude retry<CR>');
    (await server.next('tools/call')).reply(textResult('It went out.'));
    await neovim.sees('It went out.');
    await neovim.quit(':qa<CR>');
  });
}

test('arguments that were typed and not sent hold up :qa, but not :qa!', async (t) => {
  const { neovim } = await withScriptedServer(t, { tools });
  await neovim.type(':Interlude call mail send<CR>');
  await neovim.sees('Enter send');
  await neovim.type('jA <Esc>:qa<CR>');
  await neovim.sees('The arguments for');
  await neovim.type('<CR>');
  await neovim.sees('The arguments for mail/send have not been sent');
  await neovim.quit(':qa!<CR>');
});

test('no result is dropped unread, and a key leads back to one that was covered', async (t) => {
  const { neovim, server } = await withScriptedServer(t);
  server.handlers['tools/call'] = ({ arguments: { n } }) => textResult(`Result ${n}.`);
  for (let n = 1; n <= 22; n += 1) {
    await neovim.type(`:Interlude call mail send {"n": ${n}}<CR>`);
    await neovim.sees(`Result ${n}.`);
  }
  await neovim.sees('Backspace earlier result');
  await neovim.type(`<C-w>w${'<BS>'.repeat(21)}`);
  await neovim.sees('mail/send', 'Result 1.');
});

test('no argument, answer or link is left in the ShaDa, swap or undo files', async (t) => {
  const world = await withScriptedServer(t, { tools, savesState: true, init: 'vim.o.undofile = true' });
  const { home, neovim, server } = world;
  await neovim.type('ikept-text<Esc>dd:echo "kept-command"<CR>:Interlude call mail send {"token": "private-line"}<CR>');
  const call = await server.next('tools/call');
  const answer = server.request('elicitation/create', { message: 'Which?', requestedSchema: inputSchema });
  await neovim.visit('fill it in');
  await neovim.type('<CR>private-given-up<Esc>');
  await neovim.type('<CR>private-answer<CR>r');
  await neovim.sees('Send these answers?');
  await neovim.type('s');
  await answer;
  call.reply(textResult('Done.'));
  await neovim.sees('Done.');

  await refuseWithLink(world, 'https://example.com/?state=private-link');
  await neovim.answer('y');
  await neovim.sees('is waiting for you');
  await neovim.type(':Interlude call mail send<CR>');
  await neovim.sees('Enter send');
  await neovim.type('oprivate-deleted<Esc>ddoprivate-typed<Esc>');
  await neovim.sees('private-typed');
  await neovim.quit(':qa!<CR>');

  const entries = readdirSync(join(home.env.XDG_STATE_HOME, 'nvim'), { recursive: true, withFileTypes: true });
  const saved = entries.filter((entry) => entry.isFile()).map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
  assert.deepEqual(saved.join().match(/(kept|private)-[a-z]+/g).sort(), ['kept-command', 'kept-text']);
});
