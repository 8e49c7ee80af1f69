// Signing in to an HTTP server, and out again.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { followLink, redirectOf, until } from '../../e2e/support/index.mjs';
import { setUpSignIn } from '../../e2e/support/sign-in.mjs';
import { startNeovim } from './support/neovim.mjs';
import { overSsh } from './support/setup.mjs';

test(':Interlude login and logout, as the panel sees them', async (t) => {
  const { home, server } = await setUpSignIn(t);
  const neovim = await startNeovim(t, home, { columns: 100, rows: 40 });
  await neovim.type(':Interlude panel<CR>:Interlude login<CR>');
  await neovim.pick('docs');
  await neovim.sees('asks you to sign in');
  await neovim.answer('o');
  await followLink(await home.nextOpened());
  await neovim.sees('Signed in to docs.', '· signed in');

  await neovim.type(':Interlude reload<CR>');
  await neovim.sees('The backend has restarted.', /docs stopped \S+ · signed in/);
  await neovim.type(':Interlude login<CR>');
  await neovim.sees('There is no server to sign in to.');

  await neovim.type(':Interlude logout docs<CR>');
  await neovim.sees('Signed out of docs.', '· signed out');
  assert.notDeepEqual(server.revoked, []);
});

test('over SSH a sign-in is finished by pasting its address, and the call goes on', async (t) => {
  const { home } = await setUpSignIn(t);
  const neovim = await startNeovim(t, home, { isTerminal: true, env: overSsh });
  await neovim.type(':Interlude call docs echo {"text": "hello"}<CR>');
  await neovim.answer('y');
  const address = await redirectOf(await until('the clipboard', () => neovim.clipboard()[0]));
  await neovim.sees('cannot load, paste that address');

  await neovim.type(':Interlude paste<CR>not the address<CR>');
  await neovim.sees('! That is not the address');
  await neovim.visit('copy link');
  await neovim.type(`p${address}<CR>`);
  await neovim.sees(/docs\/echo .* hello/);
  assert.equal(await neovim.lua('return vim.fn.histget("input")'), '');
  assert.deepEqual(home.opened(), []);
});
