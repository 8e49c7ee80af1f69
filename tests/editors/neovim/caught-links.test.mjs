// Links that a server did not ask about through the protocol.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { until } from '../../e2e/support/index.mjs';
import { deviceCode, deviceCodeResult, startOwnSignIn } from '../support/caught-links.mjs';
import { overSsh, withScriptedServer } from './support/setup.mjs';

const large = [...deviceCode].join(' ');

test('the prompt says how the link came, and it and the wait show the code, ready to copy', async (t) => {
  const { home, neovim, server } = await withScriptedServer(t, { tools: ['login'], isTerminal: true, rows: 30 });
  await neovim.type(':Interlude call mail login {}<CR>');
  (await server.next('tools/call')).reply(deviceCodeResult);
  await neovim.visit('answer');
  await neovim.sees("The server put this link in a tool's answer.", `Code ${deviceCode}`, large);
  await neovim.type('#');
  assert.equal(await until('the clipboard', () => neovim.clipboard()[0]), deviceCode);
  assert.deepEqual(home.opened(), []);

  await neovim.type('o');
  assert.equal(await home.nextOpened(), 'https://microsoft.com/devicelogin');
  await neovim.visit('done');
  await neovim.sees('is waiting for you', large, '# copy code');
  assert.ok(!neovim.shows('paste address'));
});

test("a server's own sign-in is finished by pasting its address", async (t) => {
  const { neovim, server } = await withScriptedServer(t, { env: overSsh });
  const { result, address, redirects } = await startOwnSignIn(t);
  await neovim.type(':Interlude call mail send {}<CR>');
  (await server.next('tools/call')).reply(result);
  await neovim.answer('y');
  await neovim.sees('cannot load, paste that address');
  await neovim.type(`:Interlude paste<CR>${address}<CR>`);
  assert.equal(await until('the redirect', () => redirects[0]), '/callback?code=c2&state=s1');
});
