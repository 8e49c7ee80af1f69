// A call that needs the browser, from the command to its result.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { approve, binary, createHome, textResult, until } from '../../e2e/support/index.mjs';
import { finishDemo, startNeovim } from './support/neovim.mjs';
import { overSsh, refuseWithLink, withScriptedServer, withSdkServer } from './support/setup.mjs';

test('the demo finishes with no configuration', async (t) => {
  const home = createHome(t);
  const neovim = await startNeovim(t, home);
  await finishDemo(neovim, home);
  await neovim.noLongerSees('is waiting for you');
  assert.equal(home.opened().length, 1);
});

test('a refused call is retried by itself once its page is approved', async (t) => {
  const { home, server, neovim } = await withSdkServer(t);
  await neovim.type(':Interlude call mail tracked<CR>');
  await neovim.sees('mail', 'Site 127.0.0.1', 'Approve tracked to go on.');
  assert.deepEqual(home.opened(), []);

  await neovim.answer('o');
  const link = await home.nextOpened();
  await neovim.sees('"mail" is waiting for you at 127.0.0.1', 'Approve tracked to go on.');
  await approve(link);
  await neovim.sees('tracked: done');
  assert.deepEqual(server.calls, ['tracked', 'tracked']);
});

for (const [name, key, answer] of [
  ['declining', 'n', 'decline'],
  ['"not now"', 'L', 'cancel'],
]) {
  test(`${name} tells the server so, and opens nothing`, async (t) => {
    const { home, neovim } = await withSdkServer(t);
    await neovim.type(':Interlude call mail elicited<CR>');
    await neovim.answer(key);
    await neovim.sees(`elicited: ${answer}`);
    assert.deepEqual(home.opened(), []);
  });
}

for (const [key, said] of Object.entries({ d: 'declined', L: 'put off' })) {
  test(`a call that is ${said} ends with a message that says so, and is not retried`, async (t) => {
    const { home, server, neovim } = await withSdkServer(t);
    await neovim.type(':Interlude call mail tracked<CR>');
    await neovim.answer(key);
    await neovim.sees(`The user ${said} the request from "mail"`);
    assert.deepEqual([server.calls, home.opened()], [['tracked'], []]);
  });
}

for (const [name, retry] of [
  [':Interlude retry', (neovim) => neovim.type(':Interlude retry<CR>')],
  ['the r key', (neovim) => neovim.visit('retry').then(() => neovim.type('r'))],
  ['coming back to Neovim', (neovim) => neovim.call('nvim_ui_set_focus', true)],
]) {
  test(`${name} finishes the call of a server that reports nothing`, async (t) => {
    const { home, neovim } = await withSdkServer(t);
    await neovim.type(':Interlude call mail silent<CR>');
    await neovim.answer('o');
    await approve(await home.nextOpened());
    await neovim.sees('is waiting for you');
    await retry(neovim);
    await neovim.sees('silent: done');
  });
}

test('a wait can be reopened, hidden, found again and cancelled', async (t) => {
  const { home, server, neovim } = await withSdkServer(t);
  await neovim.type(':Interlude call mail silent<CR>');
  await neovim.answer('o');
  const link = await home.nextOpened();
  await neovim.until(`require('interlude').interactions()[1].state == 'waiting'`);
  await neovim.type(':Interlude reopen<CR>');
  assert.equal(await home.nextOpened(), link);

  await neovim.visit('retry');
  await neovim.type('q');
  await neovim.noLongerSees('is waiting for you');
  await neovim.type(':Interlude<CR>');
  await neovim.sees('c cancel');
  await neovim.type('c');
  await neovim.sees('The user cancelled the wait');
  await neovim.until(`require('interlude').statusline() == ''`);
  assert.deepEqual(server.calls, ['silent']);
});

test(':Interlude cancel ends a running call at the server too', async (t) => {
  const { server, neovim } = await withScriptedServer(t);
  await neovim.type(':Interlude call mail send<CR>');
  const call = await server.next('tools/call');
  await neovim.type(':Interlude cancel<CR>');
  assert.equal((await server.next('notifications/cancelled')).params.requestId, call.id);
  await neovim.sees('Cancelled mail/send.');
});

test("the wait shows the server's progress", async (t) => {
  const { server, neovim } = await withScriptedServer(t);
  await neovim.type(':Interlude call mail send<CR>');
  const data = { id: 'first', type: 'ua', url: 'https://example.com/connect' };
  (await server.next('tools/call')).fail({ code: -32003, message: 'interaction_required', data });
  await neovim.answer('o');
  const { progressToken } = (await server.next('interaction/track')).params._meta;
  server.notify('notifications/progress', { progressToken, progress: 1, total: 4, message: 'Checking the card' });
  await neovim.sees('25% Checking the card');
  server.notify('notifications/progress', { progressToken, progress: 4, total: 4 });
  (await server.next('tools/call')).reply(textResult('It is sent.'));
  await neovim.sees('It is sent.');
});

test('over SSH the link is copied by OSC 52, and no browser starts', async (t) => {
  const link = 'https://example.com/a?next=%2Fb%26c';
  for (const openWith of ['auto', 'system']) {
    const world = await withScriptedServer(t, { isTerminal: true, env: overSsh, settings: { openWith } });
    const { home, neovim } = world;
    await refuseWithLink(world, link);
    await neovim.visit('answer');
    await neovim.sees('╰ y copy link n decline');
    await neovim.type('y');
    await neovim.sees('Link copied.', 'is waiting for you');
    await until('the clipboard', () => neovim.clipboard().length > 0);
    assert.deepEqual([neovim.clipboard(), home.opened()], [[link], []]);
    await neovim.visit('copy link or cancel');
    await neovim.sees('╰ m copy link r retry c cancel');
  }
});

test('over SSH, a $BROWSER still opens the link', async (t) => {
  const world = await withScriptedServer(t, { env: { SSH_TTY: '/dev/pts/0' } });
  await refuseWithLink(world, 'https://example.com/');
  await world.neovim.answer('o');
  assert.equal(await world.home.nextOpened(), 'https://example.com/');
});

test('with openWith "editor" the link goes to vim.ui.open, and a failure asks again', async (t) => {
  const link = 'https://example.com/a?next=%2Fb%26c#d';
  const world = await withScriptedServer(t, {
    settings: { openWith: 'editor' },
    options: { cmd: [binary] },
    init: `local open = vim.ui.open
           vim.ui.open = function(url) return open(url, { cmd = { vim.g.opener or 'false' } }) end`,
  });
  const { home, neovim } = world;
  await refuseWithLink(world, link);
  await neovim.answer('o');
  await neovim.until(`require('interlude').interactions()[1].problem`);
  await neovim.lua('vim.g.opener = vim.env.BROWSER');
  await neovim.answer('o');
  assert.equal(await home.nextOpened(), link);
  await neovim.until(`require('interlude').interactions()[1].state == 'waiting'`);
});
