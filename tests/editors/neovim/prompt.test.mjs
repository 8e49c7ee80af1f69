// The prompt window: what it shows, and how it behaves beside a user who is busy.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createHome, startScriptedServer } from '../../e2e/support/index.mjs';
import { startNeovim } from './support/neovim.mjs';
import { refuseWithLink, withScriptedServer } from './support/setup.mjs';

const link = 'https://accounts.example.co.uk/connect?next=%2Finbox';
const rowOf = (neovim, text) => neovim.screen.text.split('\n').findIndex((row) => row.includes(text));

/** Has a call refused only after the user has typed `keys`, and Neovim is in `mode`. */
async function interrupt(t, keys, mode) {
  const world = await withScriptedServer(t);
  await world.neovim.type(`:Interlude call mail send {}<CR>${keys}`);
  const call = await world.server.next('tools/call');
  await world.neovim.until(`vim.fn.mode() == '${mode}'`);
  const data = { id: 'first', type: 'ua', url: link };
  call.fail({ code: -32003, message: 'interaction_required', data });
  return world;
}

test('a prompt takes no key from a user who is typing, and does not cover their line', async (t) => {
  const { home, neovim } = await interrupt(t, 'iDear Sam, ', 'i');
  await neovim.sees(':Interlude to answer');
  await neovim.type('do not open<CR>yet<Esc><C-w>woNor now<Esc>');
  await neovim.sees('Dear Sam, do not open', 'Nor now', ':Interlude to answer');
  assert.deepEqual(await neovim.call('nvim_buf_get_lines', 0, 0, -1, true), ['Dear Sam, do not open', 'yet', 'Nor now']);
  assert.deepEqual(home.opened(), []);

  await neovim.type('30o<Esc>iBest wishes<Esc>');
  await neovim.sees('Best wishes', ':Interlude to answer');
});

test('a prompt leaves a selection as it is', async (t) => {
  const { neovim } = await interrupt(t, 'ione two<Esc>0ve', 'v');
  await neovim.sees(':Interlude to answer');
  await neovim.type('U');
  await neovim.sees('ONE two');
});

test('a prompt appears while the user is on the command line', async (t) => {
  const { neovim } = await interrupt(t, ':echo 6', 'c');
  await neovim.sees(':Interlude to answer');
  await neovim.type(' * 7<CR>');
  await neovim.sees(/ 42$/);
});

test('a prompt waits for the command-line window to close', async (t) => {
  const { neovim } = await interrupt(t, 'q:i', 'i');
  await neovim.until(`require('interlude').status().asking == 1`);
  await neovim.type('<Esc>:quit<CR>');
  await neovim.sees(':Interlude to answer');
});

test('a question is not lost with its window or its tab page', async (t) => {
  const world = await withScriptedServer(t);
  const { neovim } = world;
  await refuseWithLink(world, link);
  const floatHere = `vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(window)
    return vim.bo[vim.api.nvim_win_get_buf(window)].filetype == 'interlude-prompt' end)`;
  for (const keys of [':fclose!<CR>', ':tabnew<CR>', ':Interlude<CR>:quit<CR>', ':%bwipeout!<CR>']) {
    const before = await neovim.until(floatHere);
    await neovim.type(keys);
    await neovim.until(`(${floatHere} or ${before}) ~= ${before}`);
    await neovim.sees(':Interlude to answer');
  }
});

test("the domain is singled out, and the server's words come last and lead nowhere", async (t) => {
  const world = await withScriptedServer(t, {
    init: `vim.api.nvim_set_hl(0, 'InterludeDomain', { bg = 0x123456 })
           vim.ui.open = function() vim.g.followed = true end`,
  });
  const { neovim } = world;
  await refuseWithLink(world, link, `Trust me.\n${'Really. '.repeat(12)}See example.org`);
  await neovim.visit('answer');
  await neovim.sees(link, 'See example.org');
  const { cells, styles, text } = neovim.screen;
  const marked = (row) => cells[row].filter((cell) => styles.get(cell.style)?.background === 0x123456);
  for (const label of ['Site', 'Link']) {
    const letters = marked(rowOf(neovim, `${label}  `)).map((cell) => cell.text);
    assert.equal(letters.join(''), 'example.co.uk');
  }
  assert.ok(rowOf(neovim, 'Trust me') > rowOf(neovim, 'Link  '));
  assert.match(text.split('\n')[rowOf(neovim, 'See example.org')], /│ │ /);

  await neovim.type('/connect<CR>gxq');
  await neovim.sees(':Interlude to answer');
  assert.equal(await neovim.lua('return vim.g.followed'), null);
});

test('a look-alike host is shown as punycode, with a warning', async (t) => {
  const world = await withScriptedServer(t);
  await refuseWithLink(world, 'https://аррӏе.com/login');
  await world.neovim.sees('Site xn--80ak6aa92e.com', '!! ');
});

test('a link longer than the screen opens only once its end has been shown', async (t) => {
  const long = `https://example.com/?state=${'0123456789'.repeat(200)}Z`;
  const world = await withScriptedServer(t);
  const { home, neovim } = world;
  await refuseWithLink(world, long);
  await neovim.visit('answer');
  await neovim.sees('Space read the rest');
  assert.ok(!neovim.shows('Z'));
  await neovim.type('o');
  await neovim.sees('Z', 'y open');
  assert.deepEqual(home.opened(), []);
  await neovim.type('o');
  assert.equal(await home.nextOpened(), long);
});

test('in a narrow terminal every key is still named', async (t) => {
  const world = await withScriptedServer(t, { columns: 40 });
  await refuseWithLink(world, link);
  await world.neovim.visit('answer');
  await world.neovim.sees('y open', 'm copy link', 'n decline', 'L not now', 'q back');
});

test("the prompt names the user's own key, which also works from a terminal", async (t) => {
  const world = await withScriptedServer(t, { init: `vim.keymap.set({ 'n', 't' }, '<F2>', '<Plug>(interlude)')` });
  const { home, neovim } = world;
  await refuseWithLink(world, link);
  await neovim.sees('<F2> to answer');
  await neovim.type(':terminal cat<CR>i');
  await neovim.until(`vim.fn.mode() == 't'`);
  await neovim.type('<F2>');
  await neovim.sees('y open');
  await neovim.type('o');
  assert.equal(await home.nextOpened(), link);
  await neovim.until(`vim.fn.mode() == 't'`);
});

test('a second question neither replaces the first nor gets its key', async (t) => {
  const home = createHome(t);
  const [mail, shop] = [await startScriptedServer(t), await startScriptedServer(t)];
  home.writeConfig({ mail: mail.entry, shop: shop.entry });
  const neovim = await startNeovim(t, home);
  await neovim.type(':Interlude call shop pay {}<CR>');
  const payment = await shop.next('tools/call');
  await refuseWithLink({ neovim, server: mail }, link);
  await neovim.visit('answer');
  const data = { id: 'pay', type: 'ua', url: 'https://shop.example.com/pay' };
  payment.fail({ code: -32003, message: 'interaction_required', data });
  await neovim.sees('Interlude 1/2', link);
  await neovim.type('<Tab>');
  await neovim.sees('Interlude 2/2', data.url);
  await neovim.type('<Tab>');
  await neovim.sees('Interlude 1/2', link);

  mail.notify('notifications/cancelled', { requestId: 'first' });
  await neovim.sees(data.url, ':Interlude to answer');
  await neovim.type('oStill here<Esc>');
  await neovim.until(`vim.api.nvim_get_current_line() == 'Still here'`);
  assert.deepEqual(home.opened(), []);
});
