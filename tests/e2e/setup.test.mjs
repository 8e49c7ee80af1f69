// `interlude setup` on real files, and the entries that it writes, started as an agent would.
import assert from 'node:assert/strict';
import { chmodSync, copyFileSync, linkSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

import { startAgent } from './support/agent.mjs';
import { approve, binary, createHome, startEditor, startScriptedServer, startSdkServer, textOf } from './support/index.mjs';
import { startTerminal } from './support/terminal.mjs';

const NOTES = { mcpServers: { notes: { command: 'notes-server', args: ['--key', 'hunter2'] } } };
const read = (file) => readFileSync(file, 'utf8');
const entryIn = (file, name) => JSON.parse(read(file)).mcpServers[name];

const startEntry = (home, { command, args, env }, options) =>
  startAgent(home, { command, args: args.slice(1), env: { ...env, PATH: '/nowhere' }, ...options });

test('a wrapped remote entry sends its headers, which are on no command line, and finishes a gated call', async (t) => {
  const home = createHome(t);
  const seen = new Set();
  const guard = (serve) => (request, response) => (seen.add(request.headers['x-api-key']), serve(request, response));
  const { entry } = await startSdkServer(t, { transport: 'http', guard });
  const file = home.write('.claude.json', { mcpServers: { mail: { ...entry, headers: { 'X-Api-Key': 'hunter2' } } } });
  const { status, stdout } = await home.run(['setup', '--yes']);
  assert.equal(status, 0);
  assert.doesNotMatch(stdout + entryIn(file, 'mail').args, /hunter2/);

  const editor = await startEditor(home);
  const call = (await startEntry(home, entryIn(file, 'mail'))).call('tracked');
  await editor.choose('Open');
  await approve(await home.nextOpened());
  assert.equal(textOf(await call), 'tracked: done');
  assert.deepEqual([...seen], ['hunter2']);
});

test("a wrapped command gets its words, its folder and the agent's variables as they are", async (t) => {
  const home = createHome(t);
  home.write('workspace/.git/HEAD', '');
  const script = home.write('workspace/sub/server', '#!/bin/sh\nprintf "%s\\n" "$PWD" "$HOME" "$@" > "${0%/*}/seen"\n', 0o755);
  const words = ['', '--', '--help', 'list', '[a,b]', '~', '${X}', '++'];
  await startAgent(home, { args: ['--own-env', `HOME=${home.path}`, '--', './server', ...words], cwd: dirname(script), env: { HOME: '/jail' } });
  assert.deepEqual(read(join(dirname(script), 'seen')).split('\n'), [dirname(script), '/jail', ...words, '']);
});

test("a wrapped server has its agent's roots, and none if the agent has none", async (t) => {
  const home = createHome(t);
  const server = await startScriptedServer(t, { tools: ['read'] });
  const greet = server.handlers.initialize;
  let declared;
  server.handlers.initialize = (params) => ((declared = params.capabilities), greet());
  const args = ['--', server.entry.command, ...server.entry.args];

  await (await startAgent(home, { args })).request('tools/list');
  assert.equal(declared.roots, undefined);

  const agent = await startAgent(home, { args, capabilities: { roots: { listChanged: true } } });
  await agent.request('tools/list');
  assert.ok(declared.roots);
  const listed = server.request('roots/list');
  (await agent.next('roots/list')).reply({ roots: [{ uri: 'file:///one' }] });
  assert.deepEqual(await listed, { roots: [{ uri: 'file:///one' }] });

  agent.notify('notifications/roots/list_changed');
  (await agent.next('roots/list')).reply({ roots: [{ uri: 'file:///two' }] });
  await server.next('notifications/roots/list_changed');
  assert.deepEqual(await server.request('roots/list'), { roots: [{ uri: 'file:///two' }] });
});

test('a mistake in wrapping is a usage error that quotes no value', async (t) => {
  const home = createHome(t);
  const url = ['--url', 'https://a.example'];
  for (const args of [['--'], ['--name', 'a'], [...url, '--', 'x'], [...url, '--header', 'hunter2'], ['--url', 'hunter2'], ['--server', 'a', '--', 'x']]) {
    const { status, stderr } = await home.run(['mcp', ...args]);
    assert.equal(status, 2, args.join(' '));
    assert.doesNotMatch(stderr, /hunter2/);
  }
});

test('setup shows the change and asks, and without a terminal changes nothing', async (t) => {
  const home = createHome(t);
  const file = home.write('.cursor/mcp.json', NOTES);
  assert.equal((await home.run(['setup'], { input: 'y\n' })).status, 5);
  assert.equal((await home.run(['setup', '--yes', 'cursr'])).status, 2);
  assert.equal((await home.run(['setup', '--yes', 'codex', 'claude'])).status, 0);

  const terminal = await startTerminal(t, home);
  for (const [answer, status] of [['', 4], ['y', 0]]) {
    assert.equal(read(file), JSON.stringify(NOTES));
    await terminal.run('interlude setup');
    assert.match(await terminal.shows('[y/N]'), /wrap +notes: interlude mcp --name notes --answer-within 50 -- notes-server …/);
    await terminal.enter(answer);
    assert.equal(await terminal.status(), status);
  }
  assert.equal(entryIn(file, 'notes').args[0], 'mcp');
});

test('links and modes are kept, and a file that cannot keep them is not written', async (t) => {
  const home = createHome(t);
  const real = home.write('dotfiles/claude.json', NOTES, 0o640);
  symlinkSync(real, join(home.path, '.claude.json'));
  const readOnly = home.write('.gemini/settings.json', NOTES, 0o444);
  const linked = home.write('.cursor/mcp.json', NOTES);
  linkSync(linked, join(home.path, 'dotfiles/cursor.json'));
  const project = home.write('workspace/.mcp.json', NOTES);

  const { status, stdout } = await home.run(['setup', '--yes', '--json']);
  assert.equal(status, 1);
  assert.deepEqual(JSON.parse(stdout).files.map(({ written }) => written), [true, false, false]);
  assert.ok(lstatSync(join(home.path, '.claude.json')).isSymbolicLink());
  assert.equal(statSync(real).mode & 0o777, 0o640);
  assert.equal(entryIn(real, 'notes').args[0], 'mcp');
  for (const file of [readOnly, linked, project]) assert.equal(read(file), JSON.stringify(NOTES));
});

const savedAs = {
  'a byte order mark': (text) => Buffer.from(`\ufeff${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'UTF-16 with CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

for (const [form, encode] of Object.entries(savedAs)) {
  test(`files saved with ${form} are changed as clean ones are, and stay so`, async (t) => {
    const texts = {
      '.claude.json': '{\n  "mcpServers": {\n    "a": {\n      "command": "café"\n    }\n  }\n}\n',
      '.codex/config.toml': '# Mine.\n[mcp_servers.b]\nurl = "https://b.example/mcp"\nhttp_headers = { X-Key = "é" }\n',
      '.config/opencode/opencode.jsonc': '{\n  // Mine.\n  "mcp": { "c": { "type": "local", "command": ["café"], }, },\n}\n',
      '.config/interlude/mcp.json': '{\n  // Mine.\n  "servers": {\n    "d": { "command": "café" }\n  }\n}\n',
    };
    const [clean, saved] = [createHome(t), createHome(t)];
    for (const [name, text] of Object.entries(texts)) {
      clean.write(name, text);
      writeFileSync(saved.write(name, ''), encode(text));
    }
    for (const args of [['setup', '--yes'], ['import', '--all'], ['add', 'e', 'thé'], ['remove', 'd'], ['setup', '--undo', '--yes']]) {
      for (const home of [clean, saved]) assert.equal((await home.run(args)).status, 0, args.join(' '));
      for (const name of Object.keys(texts)) {
        const expected = read(join(clean.path, name)).replaceAll(clean.path, saved.path);
        assert.deepEqual(readFileSync(join(saved.path, name)), encode(expected), `${name} after ${args.join(' ')}`);
      }
    }
    assert.match(read(clean.configFile), /"a"[^]*"b"[^]*"c"[^]*"e"/);
    for (const name of Object.keys(texts).slice(0, -1)) assert.equal(read(join(clean.path, name)), texts[name]);
  });
}

test("add, remove and import write through a symbolic link, and leave a file that is read-only or has a hard link", async (t) => {
  const home = createHome(t);
  home.write('.claude.json', NOTES);
  const real = home.write('dotfiles/mcp.json', { servers: { mine: { command: 'a' } } });
  mkdirSync(dirname(home.configFile), { recursive: true });
  symlinkSync(real, home.configFile);
  const before = read(real);
  const commands = [['add', 'new', 'b'], ['remove', 'mine'], ['import', 'notes']];
  const areRefused = async (cause) => {
    for (const args of commands) assert.match((await home.run(args)).stderr, cause);
    assert.equal(read(real), before);
  };

  chmodSync(real, 0o444);
  await areRefused(/is read-only/);
  chmodSync(real, 0o644);
  linkSync(real, `${real}.too`);
  await areRefused(/has a hard link/);
  rmSync(`${real}.too`);
  for (const args of commands) assert.equal((await home.run(args)).status, 0);
  assert.deepEqual(Object.keys(JSON.parse(read(real)).servers), ['new', 'notes']);
});

test('import says why it leaves a server out', async (t) => {
  const home = createHome(t);
  home.write('.claude.json', { mcpServers: { ...NOTES.mcpServers, odd: { command: 'a', args: 'b' } } });
  const { stdout, stderr } = await home.run(['import', '--all']);
  assert.match(stdout, /Imported "notes"/);
  assert.match(stderr, /"odd" of .*\.claude\.json cannot be imported: .*"args"/);
});

test('an entry outlasts the folder of the version that wrote it', async (t) => {
  const home = createHome(t);
  const versioned = join(home.path, 'interlude-0.1.0/interlude');
  const link = join(home.path, 'bin/interlude');
  for (const path of [versioned, link]) mkdirSync(dirname(path));
  copyFileSync(binary, versioned);
  symlinkSync(versioned, link);
  const server = await startScriptedServer(t, { tools: ['read'] });
  const [claude, gemini] = ['.claude.json', '.gemini/settings.json'].map((name) => home.write(name, { mcpServers: { notes: server.entry } }));

  await home.run(['setup', '--yes', 'gemini'], { command: link, env: { PATH: `${dirname(versioned)}:${dirname(link)}` } });
  assert.equal(entryIn(gemini, 'notes').command, link);

  await home.run(['setup', '--yes', 'claude-code'], { command: versioned });
  rmSync(dirname(versioned), { recursive: true });
  const agent = await startEntry(home, entryIn(claude, 'notes'));
  assert.equal((await agent.request('tools/list')).tools[0].name, 'read');
});
