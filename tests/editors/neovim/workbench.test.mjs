// The panel, the pickers, completion, and the buffers for arguments and results.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { approve, createHome, startSdkServer, textResult } from '../../e2e/support/index.mjs';
import { startNeovim } from './support/neovim.mjs';
import { withScriptedServer, withSdkServer } from './support/setup.mjs';

const send = {
  name: 'send',
  description: 'Sends a letter.',
  inputSchema: {
    type: 'object',
    properties: { to: { type: 'string', description: 'Who gets it' } },
    required: ['to'],
  },
};

test('a tool is picked, and its arguments are written in a buffer and kept', async (t) => {
  const { server, neovim } = await withScriptedServer(t, { tools: [send] });
  await neovim.type(':Interlude call<CR>');
  await neovim.pick('mail');
  await neovim.pick('send');
  await neovim.sees('"to"', 'Sends a letter.', 'Who gets it');

  await neovim.type('ggcG{"to": "Sam",<CR>"id": 9007199254740993<Esc><CR>');
  await neovim.sees('Line 2 is not valid JSON');
  await neovim.type('A}<Esc><CR>');
  const call = await server.next('tools/call');
  assert.match(call.raw, /"arguments":\s*\{"to": ?"Sam",\s*"id": ?9007199254740993\}/);
  assert.equal(server.all('tools/call').length, 1);

  await neovim.type('q');
  await neovim.noLongerSees('"Sam"');
  await neovim.type(':Interlude call mail send<CR>');
  await neovim.sees('"to": "Sam"');
});

test('a result and the panel open though a restored session has taken their names', async (t) => {
  const { server, neovim } = await withScriptedServer(t);
  await neovim.type(':badd interlude://1/mail/send<CR>:edit interlude://panel<CR>');
  await neovim.type(':Interlude call mail send {}<CR>');
  (await server.next('tools/call')).reply(textResult('On its way.'));
  await neovim.sees('On its way.');
  await neovim.type(':Interlude panel<CR>');
  await neovim.sees('Servers');
});

test('a result stays text, and its JSON keeps every digit', async (t) => {
  const { server, neovim } = await withScriptedServer(t, { init: 'vim.o.modeline = true' });
  await neovim.type(':Interlude call mail %{execute("let\\ g:ran=1")} {}<CR>');
  const { id } = await server.next('tools/call');
  const content = [
    { type: 'text', text: '[a link](https://example.com) \u001b[2J\u0000\nvim: set tabstop=3:' },
    { type: 'image', mimeType: 'image/png', data: 'AAAA' },
  ];
  server.send(`{"jsonrpc":"2.0","id":${id},"result":{"content":${JSON.stringify(content)},"n":9007199254740993}}`);
  await neovim.sees('%{execute(', '[a link](https://example.com) ^[[2J^@', '[image, image/png, 1 KiB]');
  assert.equal(await neovim.lua('return vim.api.nvim_get_current_buf()'), 1);

  await neovim.type('<C-w>w:doautocmd BufRead<CR>JG');
  await neovim.sees('"n": 9007199254740993');
  assert.deepEqual(await neovim.lua('return { vim.bo.tabstop, vim.g.ran or 0 }'), [8, 0]);
});

test("JSON is laid out, an error names its server and tool, and the history reopens each", async (t) => {
  const { home, server, neovim } = await withScriptedServer(t, { rows: 40 });
  const command = home.run(['call', 'mail', 'earlier']);
  (await server.next('tools/call')).reply(textResult('Done.'));
  await command;
  await neovim.type(':Interlude call mail count {}<CR>');
  (await server.next('tools/call')).reply(textResult('{"n":1.10,"m":2}'));
  await neovim.sees('{ "n": 1.10, "m": 2 }');
  await neovim.type(':Interlude call mail send {}<CR>');
  (await server.next('tools/call')).fail({ code: 7, message: 'Out of stamps.' });
  await neovim.sees('The tool "send" of "mail" failed with error 7: Out of stamps.');

  await neovim.type(':%bwipeout!<CR>:Interlude history<CR>');
  await neovim.sees(/mail\/send error .* mail\/count ok/, 'mail/earlier ok · terminal');
  assert.equal(await neovim.call('nvim_buf_line_count', 0), 3);
  assert.ok(!neovim.shows('1.10'));
  await neovim.type('/count<CR><CR>');
  await neovim.sees('"n": 1.10');
});

test('a slow list and a late result leave a user who is typing alone', async (t) => {
  const { server, neovim } = await withScriptedServer(t);
  delete server.handlers['tools/list'];
  await neovim.type(':Interlude call mail<CR>:Interlude call mail send {}<CR>iDear ');
  (await server.next('tools/list')).reply({ tools: [send] });
  (await server.next('tools/call')).reply(textResult('It is sent.'));
  await neovim.sees('It is sent.');
  await neovim.type('Sam');
  await neovim.sees('Dear Sam', '-- INSERT --');
  await neovim.type('<Esc>');
  await neovim.pick('send');
  await neovim.sees('Who gets it');
});

test('resources are read, and prompts fetched', async (t) => {
  const { server, neovim } = await withScriptedServer(t, { capabilities: { resources: {}, prompts: {} } });
  Object.assign(server.handlers, {
    'resources/list': () => ({ resources: [{ uri: 'mail://drafts/1', name: 'Draft' }] }),
    'resources/templates/list': () => ({ resourceTemplates: [{ uriTemplate: 'mail://folders/{name}', name: 'Folder' }] }),
    'resources/read': ({ uri }) => ({ contents: [{ uri, text: `The text of ${uri}` }] }),
    'prompts/get': (params) => ({ messages: [{ role: 'user', content: textResult(params.arguments.tone).content[0] }] }),
  });
  await neovim.type(':Interlude read mail<CR>');
  await neovim.pick('Draft');
  await neovim.sees('The text of mail://drafts/1');
  await neovim.type(':Interlude read mail<CR>');
  await neovim.pick('Folder');
  await neovim.sees('"name": ""');
  await neovim.type('ggcG{"name": "a/b c"}<Esc><CR>');
  await neovim.sees('The text of mail://folders/a%2Fb%20c');
  await neovim.type(':Interlude prompt mail reply {"tone": "warm"}<CR>');
  await neovim.sees('user: warm');
});

test("completion offers subcommands, servers and a running server's tools", async (t) => {
  const { home, server, neovim } = await withScriptedServer(t, { tools: ['send', 'search all'] });
  const complete = (line) => neovim.call('nvim_call_function', 'getcompletion', [line, 'cmdline']);
  assert.deepEqual(await complete('Interlude lo'), ['log', 'login', 'logout']);
  await neovim.until(`vim.fn.getcompletion('Interlude call ', 'cmdline')[1] == 'mail'`);
  assert.deepEqual([await complete('Interlude call mail '), server.starts], [[], 0]);

  await neovim.type(':Interlude start mail<CR>');
  await neovim.sees('mail is running.');
  await neovim.type(':Interlude call mail sea<Tab> {}<CR>');
  assert.equal((await server.next('tools/call')).params.name, 'search all');
  assert.deepEqual(home.opened(), []);
});

test('mistakes are named, and never stop at a hit-enter prompt', async (t) => {
  const { neovim } = await withScriptedServer(t, { columns: 50 });
  for (const [command, complaint] of [
    ['dance', 'There is no subcommand "dance"'],
    ['retry now', 'Too many arguments'],
    ['call mail send {to}', 'The arguments are not valid JSON'],
    ['call male', '"male"'],
    ['paste', 'No sign-in is waiting'],
  ]) {
    await neovim.type(`:Interlude ${command}<CR>`);
    await neovim.sees(complaint);
    assert.deepEqual(await neovim.call('nvim_get_mode'), { mode: 'n', blocking: false });
  }
});

test('the panel follows a server, lists its tools, and leads through a gated call', async (t) => {
  const { home, neovim } = await withSdkServer(t, { rows: 60 });
  await neovim.type(':Interlude<CR>');
  await neovim.sees('mail stopped');
  await neovim.type('/mail<CR><CR>');
  await neovim.sees('mail running', '2025-11-25', 'tracked');
  await neovim.type('/silent<CR><CR>');
  await neovim.sees('Waiting for you asking', 'Calls ◌ mail/silent');

  await neovim.type('gg/asking<CR><CR>');
  await neovim.sees('y open');
  await neovim.type('o');
  await approve(await home.nextOpened());
  await neovim.sees('Waiting for you waiting');
  await neovim.type('r');
  await neovim.sees('silent: done');
  await neovim.noLongerSees('Waiting for you');

  await neovim.type('gg/running<CR>x');
  await neovim.sees('mail stopped');
});

test("the panel's cursor stays on its server when rows appear above it", async (t) => {
  const { server, neovim } = await withScriptedServer(t);
  await neovim.type(':Interlude panel<CR>');
  await neovim.sees('mail stopped');
  await neovim.type(':Interlude call mail send {}<CR>');
  await server.next('tools/call');
  await neovim.sees('Calls ◌ mail/send', 'mail running');
  assert.match(await neovim.call('nvim_get_current_line'), /mail {2}running/);
});

test("the panel shows a broken file's place, a server's whole failure and its log, and restarts it", async (t) => {
  const home = createHome(t);
  const { entry } = await startSdkServer(t);
  const script = '[ -e mended ] && exec "$@"; echo "No $0 given" >&2; exit 3';
  home.writeConfig({ mail: { command: 'sh', args: ['-c', script, 'key', entry.command, ...entry.args] } });
  home.write('workspace/.mcp.json', '{\n  "mcpServers": oops');
  const neovim = await startNeovim(t, home, { columns: 120, rows: 50 });
  await neovim.type(':Interlude panel<CR>');
  await neovim.sees('.mcp.json:2:17', 'mail stopped');
  await neovim.type('/stopped<CR>s');
  await neovim.sees('mail failed', 'The server "mail" exited with status 3 (No key given). See its log');
  await neovim.type('L');
  await neovim.sees(/mail log .*No key given/);

  home.write('workspace/mended', '');
  await neovim.type(':Interlude panel<CR>gg/failed<CR>R');
  await neovim.sees('mail running');
});

test('a server is added, imported and removed without editing JSON', async (t) => {
  const home = createHome(t);
  const { entry } = await startSdkServer(t, { transport: 'http' });
  home.write('.cursor/mcp.json', { mcpServers: { notes: entry } });
  const neovim = await startNeovim(t, home);
  await neovim.type(`:Interlude add<CR>mail<CR>${entry.url.replace('http://', '')}<CR>`);
  await neovim.sees('Added mail.');
  await neovim.type(':Interlude import<CR>');
  await neovim.pick('Cursor');
  await neovim.sees('Imported notes.');
  await neovim.type(':Interlude call mail echo {"text": "hello"}<CR>');
  await neovim.sees(/mail\/echo .* hello/);
  await neovim.type(':Interlude config<CR>');
  await neovim.until(`vim.api.nvim_buf_get_name(0) == '${home.configFile}'`);
  assert.match(readFileSync(home.configFile, 'utf8'), /"mail"[^]*"notes"/);

  await neovim.type(':Interlude remove mail<CR>');
  await neovim.sees('Delete the entry of mail?');
  await neovim.type('y');
  await neovim.sees('Removed mail.');
  assert.deepEqual(Object.keys(JSON.parse(readFileSync(home.configFile, 'utf8')).servers), ['notes']);
});
