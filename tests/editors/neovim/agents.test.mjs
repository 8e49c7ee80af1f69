// Questions that come from other processes.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { approve, Peer, startEditor, textOf, textResult, until } from '../../e2e/support/index.mjs';
import { withScriptedServer, withSdkServer } from './support/setup.mjs';

/** An agent that has the socket which Neovim gives its terminals. */
async function startAgentFrom(neovim, home) {
  await neovim.until('vim.env.INTERLUDE_SOCKET');
  await neovim.type(':terminal echo "$INTERLUDE_SOCKET" > socket<CR>');
  const socket = await neovim.until(`vim.fn.filereadable('socket') == 1 and vim.fn.readfile('socket')[1]`);
  const gateway = home.spawn(['mcp'], { env: { INTERLUDE_SOCKET: socket } });
  const agent = new Peer().connect(gateway.stdout, gateway.stdin);
  const clientInfo = { name: 'helpful-agent', version: '1' };
  await agent.request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  agent.notify('notifications/initialized');
  return agent;
}

test("an agent's question appears here and names it, and its call outlives :qa", async (t) => {
  const { home, neovim } = await withSdkServer(t);
  const agent = await startAgentFrom(neovim, home);
  const call = agent.request('tools/call', { name: 'mail__tracked', arguments: {} });
  await neovim.sees('A call from helpful-agent', 'workspace', 'tracked');
  await neovim.answer('o');
  await neovim.sees('is waiting for you');
  await neovim.quit(':qa<CR>');
  await approve(await home.nextOpened());
  assert.equal(textOf(await call), 'tracked: done');
});

test("another editor's question is listed without a window or a bell, and can be answered here", async (t) => {
  const { home, neovim, server } = await withScriptedServer(t, { isTerminal: true });
  await neovim.until('vim.env.INTERLUDE_SOCKET');
  const other = await startEditor(home, { adapter: {} });
  const call = other.callTool('mail', 'send');
  const elicitations = [{ mode: 'url', elicitationId: 'first', url: 'https://example.com/', message: 'Go on.' }];
  (await server.next('tools/call')).fail({ code: -32042, message: 'Refused', data: { elicitations } });
  await neovim.until(`require('interlude').status().asking == 1`);

  await neovim.type(':Interlude cancel<CR>');
  await neovim.sees('Nothing is running.');
  await neovim.type(':Interlude panel<CR>');
  await neovim.sees('asking "mail" asks you to open a page');
  assert.ok(!neovim.shows(':Interlude to answer'));
  assert.ok(!neovim.escapes.includes('\x1b]9;'));

  await neovim.type('gg/asking<CR><CR>');
  await neovim.sees('y open');
  await neovim.type('o');
  await until('the link to open', () => home.opened()[0]);
  await neovim.visit('retry');
  await neovim.type('r');
  (await server.next('tools/call')).reply(textResult('Sent.'));
  assert.equal(textOf(await call), 'Sent.');
});
