// The Lua API and its events.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { approve, textOf, textResult } from '../../e2e/support/index.mjs';
import { recordAnswers, withScriptedServer, withSdkServer } from './support/setup.mjs';

const request = (neovim, params, more = '') =>
  neovim.lua(`_G.handle = require('interlude').request('mail', 'tools/call', ${params}, record ${more})`);

test('parameters go as a table or as text, and the result comes as both', async (t) => {
  const { server, neovim } = await withScriptedServer(t, { init: recordAnswers });
  await request(neovim, `{ name = 'send', arguments = {} }`);
  const first = await server.next('tools/call');
  assert.deepEqual([first.params.name, first.params.arguments], ['send', {}]);
  const result = String.raw`{"big":9007199254740993,"none":null,"cut":"\\ud83d \ud83d\ude00 \ud83d"}`;
  server.send(`{"jsonrpc":"2.0","id":${first.id},"result":${result}}`);
  const answer = await neovim.until('answers[1]');
  assert.equal(answer.text, result);
  assert.deepEqual(Object.keys(answer.result).sort(), ['big', 'cut']);
  assert.equal(answer.result.cut, '\\ud83d 😀 \ufffd');

  await request(neovim, `'{"name":"send","arguments":{"n":1.0,"id":9007199254740993}}'`);
  assert.ok((await server.next('tools/call')).raw.includes('{"n":1.0,"id":9007199254740993}'));
});

test("a server's error keeps its code and data, and our own have a reason", async (t) => {
  const { server, neovim } = await withScriptedServer(t, { init: recordAnswers });
  await request(neovim, `{ name = 'send' }`);
  const error = { code: -32800, message: 'Too late', data: { by: 3 } };
  (await server.next('tools/call')).fail(error);
  assert.deepEqual((await neovim.until('answers[1]')).err, error);

  await neovim.lua(`require('interlude').request('nobody', 'ping', nil, record)`);
  const { err } = await neovim.until('answers[2]');
  assert.deepEqual([err.code, err.data.reason], [-32803, 'unavailable']);
  assert.match(err.message, /nobody/);
});

test('parameters that are not JSON end their own request alone', async (t) => {
  const { server, neovim } = await withScriptedServer(t, { init: recordAnswers });
  await request(neovim, `{ name = 'send' }`);
  const innocent = await server.next('tools/call');
  await request(neovim, `'{"name":'`);
  await neovim.until('answers[1]');
  innocent.reply(textResult('sent'));
  const answers = await neovim.until('answers[2] and answers');
  assert.deepEqual(
    answers.map(({ err, result }) => err?.code ?? textOf(result)),
    [-32602, 'sent'],
  );
});

test('a cancelled request calls back once, whether or not it had been sent', async (t) => {
  const { server, neovim } = await withScriptedServer(t, { init: recordAnswers });
  await neovim.lua(`require('interlude').request('mail', 'tools/call', { name = 'early' }, record).cancel()`);
  await request(neovim, `{ name = 'send' }`);
  const call = await server.next('tools/call', ({ name }) => name === 'send');
  await neovim.lua('handle.cancel() handle.cancel()');
  await server.next('notifications/cancelled', ({ requestId }) => requestId === call.id);
  call.reply(textResult('too late'));

  await neovim.lua(`require('interlude').request('mail', 'ping', {}, record)`);
  const answers = await neovim.until('answers[3] and answers');
  assert.deepEqual(
    answers.map(({ err }) => err?.code),
    [-32800, -32800, undefined],
  );
});

test('lists, progress and list changes reach Lua', async (t) => {
  const { server, neovim } = await withScriptedServer(t, {
    init: `${recordAnswers}
      vim.api.nvim_create_autocmd('User', { pattern = 'InterludeNotification', callback = function(event)
        vim.g.heard = event.data.method
      end })`,
  });
  const page = (name) => [{ name, inputSchema: { type: 'object' } }];
  server.handlers['tools/list'] = (params) => (params?.cursor ? { tools: page('b') } : { tools: page('a'), nextCursor: '2' });
  await neovim.lua(`require('interlude').list('mail', 'tools', record)`);
  const names = (list) => list.map(({ name }) => name);
  assert.deepEqual(names((await neovim.until('answers[1]')).result), ['a', 'b']);
  await neovim.lua(`require('interlude').servers(record)`);
  const [mail] = (await neovim.until('answers[2]')).result;
  assert.deepEqual([mail.name, mail.state], ['mail', 'running']);

  await request(neovim, `{ name = 'a' }`, ', { on_progress = function(progress) vim.g.progress = progress end }');
  const { progressToken } = (await server.next('tools/call')).params._meta;
  server.notify('notifications/progress', { progressToken, progress: 1, total: 2, message: 'Half way' });
  assert.deepEqual(await neovim.until('vim.g.progress'), { message: 'Half way', percentage: 50 });
  server.notify('notifications/tools/list_changed');
  assert.equal(await neovim.until('vim.g.heard'), 'notifications/tools/list_changed');
});

test('the statusline and the events follow an interaction', async (t) => {
  const { home, neovim } = await withSdkServer(t, {
    init: `${recordAnswers}
      vim.o.statusline = "[%{v:lua.require'interlude'.statusline()}]"
      _G.states = {}
      vim.api.nvim_create_autocmd('User', { pattern = 'InterludeInteraction', callback = function(event)
        states[#states + 1] = event.data.state
      end })
      vim.api.nvim_create_autocmd('User', { pattern = 'InterludeStatus', callback = function(event)
        vim.g.status = event.data
      end })`,
  });
  await request(neovim, `{ name = 'tracked' }`);
  await neovim.sees('[Interlude: 1 to answer]');
  assert.deepEqual(await neovim.lua('return vim.g.status'), { asking: 1, waiting: 0, calls: 1 });
  await neovim.answer('o');
  await neovim.sees('[Interlude: 1 in the browser]');
  await approve(await home.nextOpened());
  assert.equal(textOf((await neovim.until('answers[1]')).result), 'tracked: done');
  await neovim.sees('[]');
  const states = await neovim.lua('return states');
  assert.deepEqual([states.includes('asking'), states.at(-1)], [true, 'completed']);
});
