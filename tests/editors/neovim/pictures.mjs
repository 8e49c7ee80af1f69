// Takes docs/images/neovim-*.png from real Neovim: `node tests/editors/neovim/pictures.mjs`.
import { join } from 'node:path';
import { test } from 'node:test';

import { textResult } from '../../e2e/support/index.mjs';
import { startCamera } from './support/camera.mjs';
import { repository } from './support/neovim.mjs';
import { withScriptedServer } from './support/setup.mjs';

const notes = `# Monday

- [x] Review the release notes
- [ ] Answer the mail that came over the weekend
`;

const inbox = `3 unread messages

Build server   The nightly build is green again
Calendar       Planning moves to 14:00
Billing        Your invoice for March`;

test('pictures of a gated call', async (t) => {
  const photograph = await startCamera(t);
  const { home, server, neovim } = await withScriptedServer(t, {
    tools: ['read_inbox'],
    init: `vim.o.ruler = false
           vim.o.statusline = " %t%=%{v:lua.require'interlude'.statusline()} "`,
  });
  const take = (name) => photograph(neovim, join(repository, `docs/images/neovim-${name}.png`));
  home.write('workspace/notes.md', notes);

  await neovim.type(':edit notes.md<CR>:Interlude call mail read_inbox<CR>');
  const data = {
    id: 'first',
    type: 'ua',
    url: 'https://accounts.example.com/connect?scope=mail.read',
    message: { type: 'text', text: 'Connect your mail account, so that I can read your inbox.' },
  };
  (await server.next('tools/call')).fail({ code: -32003, message: 'interaction_required', data });
  await neovim.visit('answer');
  await neovim.sees('y open', 'Connect your mail account');
  await take('consent');

  await neovim.type('o:<Esc>');
  const { progressToken } = (await server.next('interaction/track')).params._meta;
  server.notify('notifications/progress', { progressToken, progress: 1, total: 2, message: 'Signed in' });
  await neovim.sees('50% Signed in', ':Interlude to retry');
  await take('waiting');

  server.notify('notifications/progress', { progressToken, progress: 2, total: 2 });
  (await server.next('tools/call')).reply(textResult(inbox));
  await neovim.sees('Your invoice');
  await neovim.noLongerSees('Interlude');
  await take('result');
});
