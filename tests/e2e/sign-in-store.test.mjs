// Where sign-ins are kept: real files, and a real Secret Service on a bus of the test's own.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { until } from './support/index.mjs';
import { askKeyring, startKeyring } from './support/keyring.mjs';
import { echo, setUpSignIn } from './support/sign-in.mjs';

const storedTokens = (file) => {
  const { accessToken, refreshToken } = JSON.parse(readFileSync(file, 'utf8')).credentials;
  return [accessToken, refreshToken];
};

async function doctorOnStore(home) {
  const { checks } = JSON.parse((await home.run(['doctor', '--json'])).stdout);
  return checks.find(({ section, name }) => section === 'system' && name === 'keyring');
}

const keyringItems = async (home) => (await askKeyring(home, 'SearchItems', 'dict:string:string:')).match(/object path/g)?.length ?? 0;

test('with no keyring, tokens go in a private, versioned file', async (t) => {
  const { home, server, folder, openWindow, signIn, storeFile } = await setUpSignIn(t);
  await signIn(await openWindow());

  assert.deepEqual(storedTokens(storeFile()), server.issued);
  assert.equal(JSON.parse(readFileSync(storeFile(), 'utf8')).version, 1);
  assert.equal(statSync(storeFile()).mode & 0o777, 0o600);
  assert.equal(statSync(folder).mode & 0o777, 0o700);
  assert.ok((await doctorOnStore(home)).message.includes(folder));
});

test('a kill during a write leaves the old tokens or the new', async (t) => {
  const { server, folder, openWindow, signIn, storeFile } = await setUpSignIn(t);
  const first = await openWindow();
  await signIn(first);
  await first.close();

  for (let round = 0; round < 10; round += 1) {
    const old = storedTokens(storeFile());
    const editor = await openWindow();
    server.live = new Set([old[1]]);
    // The first trace of the write, once the provider has answered, is the signal to kill.
    const issuedBefore = server.issued.length;
    const watcher = watch(folder, () => server.issued.length > issuedBefore && editor.process.kill('SIGKILL'));
    editor.callTool('docs', 'echo', { text: 'hello' });
    await once(editor.process, 'exit');
    watcher.close();

    const left = storedTokens(storeFile());
    assert.deepEqual(left, left[0] === old[0] ? old : server.issued.slice(-2));
  }
  server.live = new Set(storedTokens(storeFile()));
  assert.equal(await echo(await openWindow()), 'hello');
});

test('a write that runs out of room leaves the old file, and is made good later', async (t) => {
  const { home, server, openWindow, signIn, storeFile } = await setUpSignIn(t);
  const editor = await openWindow();
  await signIn(editor);
  const old = storedTokens(storeFile());
  const limitFiles = (bytes) => home.run([`--pid=${editor.process.pid}`, `--fsize=${bytes}:`], { command: 'prlimit' });

  await limitFiles(100);
  server.expireAccessTokens();
  assert.equal(await echo(editor), 'hello');
  assert.deepEqual(storedTokens(storeFile()), old);

  await limitFiles('unlimited');
  await until('the new tokens to be saved', () => storedTokens(storeFile())[1] === server.issued.at(-1));
});

test('a damaged store is set aside and reported', async (t) => {
  const { home, folder, openWindow, signIn, storeFile } = await setUpSignIn(t);
  const first = await openWindow();
  await signIn(first);
  await first.close();
  const damaged = readFileSync(storeFile(), 'utf8').slice(0, 100);
  writeFileSync(storeFile(), damaged);

  assert.equal(await signIn(await openWindow()), 'hello');
  const aside = readdirSync(folder).find((name) => name.includes('set-aside'));
  assert.equal(readFileSync(join(folder, aside), 'utf8'), damaged);
  assert.ok((await doctorOnStore(home)).message.includes(aside));
});

test('with a keyring, tokens go there and nowhere else', async (t) => {
  const { home, server, openWindow, signIn, storeFile } = await setUpSignIn(t);
  await startKeyring(home);
  const [first, second] = await Promise.all([openWindow(), openWindow()]);
  await signIn(first);
  assert.match((await doctorOnStore(home)).message, /OS keyring/);

  server.expireAccessTokens();
  assert.deepEqual(await Promise.all([echo(first), echo(second)]), ['hello', 'hello']);
  assert.equal(server.refreshes, 1);
  assert.equal(await keyringItems(home), 1);
  assert.doesNotMatch(readFileSync(storeFile(), 'utf8'), /access-|refresh-/);

  assert.equal((await home.run(['logout', 'docs'])).status, 0);
  assert.equal(await keyringItems(home), 0);
});

test('a keyring that hangs or is locked stalls nothing else, and loses nothing', async (t) => {
  const { home, server, openWindow, signIn } = await setUpSignIn(t);
  const daemon = await startKeyring(home);
  await signIn(await openWindow());

  daemon.kill('SIGSTOP');
  const editor = await openWindow();
  const call = echo(editor);
  await until('the server to be starting', async () => (await editor.request('interlude/servers')).servers[0].state === 'starting');
  daemon.kill('SIGCONT');
  assert.equal(await call, 'hello');

  await askKeyring(home, 'Lock', 'array:objpath:/org/freedesktop/secrets/collection/login');
  await assert.rejects(echo(await openWindow()), /unlock the keyring/);
  assert.equal(await echo(editor), 'hello');
  assert.equal(server.signIns, 1);
});

test('a server that wants no sign-in never loads libsecret', async (t) => {
  const { home, server, openWindow, signIn } = await setUpSignIn(t);
  await startKeyring(home);
  const loadsLibsecret = (editor) => readFileSync(`/proc/${editor.process.pid}/maps`, 'utf8').includes('libsecret');
  const first = await openWindow();
  await signIn(first);
  assert.ok(loadsLibsecret(first));

  server.live.add(undefined); // Requests with no token now pass.
  home.writeConfig({ open: server.entry });
  const second = await openWindow();
  await second.callTool('open', 'echo', { text: 'hello' });
  assert.ok(!loadsLibsecret(second));
});

test('a sign-in is found however the path of its config file is spelt', async (t) => {
  const { home, openWindow, signIn } = await setUpSignIn(t);
  await signIn(await openWindow());
  const call = ['call', 'docs', 'echo', '{"text":"hello"}'];
  const relative = await home.run([...call, '--config', '../.config/interlude/mcp.json']);
  const slashed = await home.run(call, { env: { XDG_CONFIG_HOME: `${home.env.XDG_CONFIG_HOME}/` } });
  assert.deepEqual([relative.stdout, slashed.stdout], ['hello\n', 'hello\n']);
});

const toolCall = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'docs__echo', arguments: { text: 'hi' } } };
const editorMessages = [
  { jsonrpc: '2.0', id: 1, method: 'initialize', params: {} },
  { jsonrpc: '2.0', id: 2, method: 'interlude/request', params: { server: 'docs', method: 'tools/list' } },
].map((message) => `Content-Length: ${JSON.stringify(message).length}\r\n\r\n${JSON.stringify(message)}`);
const departures = {
  'an editor that closes': [['serve'], editorMessages.join(''), (child) => child.stdin.end()],
  'an agent that closes': [['mcp'], `${JSON.stringify(toolCall)}\n`, (child) => child.stdin.end()],
  'SIGTERM for an editor': [['serve'], editorMessages.join(''), (child) => child.kill()],
  'SIGTERM for an agent': [['mcp'], `${JSON.stringify(toolCall)}\n`, (child) => child.kill()],
  'Ctrl-C': [['list', 'docs'], '', (child) => child.kill('SIGINT')],
};
for (const [departure, [args, input, leave]] of Object.entries(departures)) {
  test(`${departure} during a refresh loses no token`, async (t) => {
    const { home, server, openWindow, signIn, storeFile } = await setUpSignIn(t);
    await signIn(await openWindow());
    server.expireAccessTokens();
    const child = home.spawn(args, { cwd: home.path });
    server.beforeRefresh = () => sleep(600, leave(child));
    child.stdin.write(input);
    await once(child, 'exit');
    assert.equal(server.issued.length, 4);
    assert.deepEqual(storedTokens(storeFile()), server.issued.slice(-2));
  });
}
