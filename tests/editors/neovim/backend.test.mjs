// Loading the plugin, and finding, starting and losing its backend.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { binary, createHome, until } from '../../e2e/support/index.mjs';
import { finishDemo, repository, startNeovim } from './support/neovim.mjs';
import { recordAnswers, refuseWithLink, withScriptedServer } from './support/setup.mjs';

const adapter = 'host-adapters/neovim';
const backendId = 'vim.api.nvim_get_proc_children(vim.fn.getpid())[1]';

/** The part of the repository that Neovim reads, with no binary. */
function checkOut(home) {
  const checkout = join(home.path, 'checkout');
  for (const part of ['plugin/interlude.lua', adapter]) {
    cpSync(join(repository, part), join(checkout, part), { recursive: true });
  }
  return checkout;
}

test('starting Neovim loads no module, and the help is there', async (t) => {
  const neovim = await startNeovim(t, createHome(t), {
    init: `vim.api.nvim_create_autocmd('VimEnter', { callback = function()
      vim.g.modules = vim.tbl_filter(function(name) return name:find('^interlude') end, vim.tbl_keys(package.loaded))
    end })`,
  });
  assert.deepEqual(await neovim.lua('return vim.g.modules'), []);
  const subcommands = await neovim.lua(`return vim.fn.getcompletion('Interlude ', 'cmdline')`);
  const functions = await neovim.lua(`return vim.tbl_keys(require('interlude'))`);
  const topics = [...subcommands.map((name) => `:Interlude-${name}`), ...functions.map((name) => `interlude.${name}`)];
  for (const topic of topics) {
    assert.notDeepEqual(await neovim.lua(`return vim.fn.getcompletion(..., 'help')`, topic), [], topic);
  }
  assert.ok(subcommands.includes('demo'));
});

test('the committed help tags are current', async (t) => {
  const home = createHome(t);
  const checkout = checkOut(home);
  await (await startNeovim(t, home)).call('nvim_command', `helptags ${join(checkout, adapter, 'doc')}`);
  const tagsOf = (root) => readFileSync(join(root, adapter, 'doc/tags'), 'utf8');
  assert.equal(tagsOf(repository), tagsOf(checkout));
});

test('a checkout says how to build its backend, and then finds it', async (t) => {
  const home = createHome(t);
  const checkout = checkOut(home);
  const neovim = await startNeovim(t, home, { runtimePath: checkout, options: {} });
  await neovim.lua(`vim.env.PATH = ''`);
  await neovim.type(':Interlude demo<CR>');
  await neovim.sees('The interlude program was not found.', 'packaging/build');

  mkdirSync(join(checkout, 'build'));
  symlinkSync(binary, join(checkout, 'build/interlude'));
  await neovim.lua('vim.env.PATH = ...', home.env.PATH);
  await finishDemo(neovim, home);
});

test('a backend of another protocol is refused', async (t) => {
  const home = createHome(t);
  const hello = JSON.stringify({ id: 1, result: { capabilities: { experimental: { interlude: { protocol: 2 } } } } });
  const script = `read -r _; printf 'Content-Length: ${hello.length}\\r\\n\\r\\n%s' '${hello}'; exec cat >/dev/null`;
  const neovim = await startNeovim(t, home, { options: { cmd: ['sh', '-c', script] } });
  await neovim.type(':Interlude demo<CR>');
  await neovim.sees('The backend speaks protocol 2, and this plugin speaks 1.');
  await neovim.until(`${backendId} == nil`);
});

test('a backend that dies ends every request, says what was lost, and is restarted', async (t) => {
  const world = await withScriptedServer(t, { init: recordAnswers });
  const { home, server, neovim } = world;
  await refuseWithLink(world, 'https://example.com/connect');
  await neovim.sees(':Interlude to answer');
  await neovim.lua(`require('interlude').request('mail', 'tools/call', { name = 'send' }, record)`);
  await server.next('tools/call');

  process.kill(await neovim.until(backendId), 'SIGKILL');
  await neovim.sees('2 requests and 1 prompt', 'It has been restarted.');
  await neovim.noLongerSees(':Interlude to answer');
  await finishDemo(neovim, home);
  const answers = await neovim.lua('return answers');
  assert.deepEqual(
    answers.map(({ err }) => [err.code, err.data.reason]),
    [[-32803, 'outcome_unknown']],
  );
});

test('a backend that keeps dying is left down until it is next used', async (t) => {
  const home = createHome(t);
  const neovim = await startNeovim(t, home);
  let last = 0;
  for (let crash = 0; crash < 4; crash += 1) {
    last = await neovim.until(`${backendId} ~= ${last} and vim.env.INTERLUDE_SOCKET and ${backendId}`);
    process.kill(last, 'SIGKILL');
  }
  await neovim.sees('It keeps ending');
  assert.equal(await neovim.lua(`return ${backendId}`), null);
  await finishDemo(neovim, home);
});

test(':Interlude reload replaces the backend, and quitting ends it', async (t) => {
  const neovim = await startNeovim(t, createHome(t));
  const isRunning = (id) => {
    try {
      return !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${id}/stat`, 'utf8'));
    } catch {
      return false;
    }
  };
  const first = await neovim.until(backendId);
  await neovim.type(':Interlude reload<CR>');
  await neovim.sees('The backend has restarted.');
  await until('the first backend to end', () => !isRunning(first));
  const second = await neovim.until(`${backendId} ~= ${first} and ${backendId}`);
  neovim.type(':quit<CR>').catch(() => {}); // Neovim may end before it answers.
  await until('the second backend to end', () => !isRunning(second));
});

test(":checkhealth reports the options, the backend and the doctor's findings", async (t) => {
  const home = createHome(t);
  home.writeConfig({ mail: { command: 'no-such-program' } });
  const neovim = await startNeovim(t, home, { options: { cmd: binary, autostart: false } });
  await neovim.lua(`require('interlude').setup({ colour = 'red' })`);
  await neovim.call('nvim_command', 'checkhealth interlude');
  await neovim.until(`vim.bo.filetype == 'checkhealth' and vim.fn.search('System', 'nw') > 0`);
  const report = (await neovim.call('nvim_buf_get_lines', 0, 0, -1, true)).join('\n');
  assert.match(report, /ERROR There is no option "colour"/);
  assert.match(report, /OK .*interlude speaks protocol 1/);
  assert.match(report, /OK Agents send their questions to /);
  assert.match(report, /ERROR mail: .*no-such-program/);
  assert.doesNotMatch(report, /The program is version/);
});
