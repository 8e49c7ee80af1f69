// An input is typed once, and a key that its server refuses is asked for again.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';

import { startAgent } from './support/agent.mjs';
import { startGuardedServer } from './support/guarded-server.mjs';
import { createHome, listenOnLoopback, startEditor, textOf, textResult } from './support/index.mjs';
import { startKeyring } from './support/keyring.mjs';
import { startTerminal } from './support/terminal.mjs';

const inputs = [{ id: 'key', type: 'promptString', password: true }];

/** It takes `server.key` in any header or in its URL, and answers all else with `server.refusal`. */
async function keyed(t, entry = { headers: { 'X-Api-Key': '${input:key}' } }) {
  const server = { key: 'right-key', refusal: 401, calls: 0 };
  const origin = await listenOnLoopback(t, async (request, response) => {
    const sent = [request.url, ...request.rawHeaders];
    if (!sent.some((part) => part.includes(server.key))) return response.writeHead(server.refusal).end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method } = await json(request);
    if (method === 'server/discover' || id === undefined) return response.writeHead(id === undefined ? 202 : 400).end();
    if (method === 'tools/call') server.calls += 1;
    const greeting = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'keyed', version: '1' } };
    const result = { initialize: greeting, 'tools/list': { tools: [] } }[method] ?? textResult('found');
    response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  const home = createHome(t);
  home.write(home.configFile, { inputs, servers: { search: { url: `${origin}/mcp${entry.query ?? ''}`, headers: entry.headers } } });
  return { home, server };
}

const store = async (home, key) => assert.equal((await home.run(['secret', 'set', 'key'], { input: key })).status, 0);
const isStored = async (home) => JSON.parse((await home.run(['secret', 'list', '--json'])).stdout).secrets[0].stored;

async function enter(editor, key) {
  const question = await editor.interaction('asking');
  await editor.answer(question, 'submit', { values: { key } });
  return question;
}

function storedFile(home) {
  const folder = join(home.env.XDG_STATE_HOME, 'interlude/inputs');
  return join(folder, readdirSync(folder)[0]);
}

test('an answer in an editor serves an agent and a script, from a real keyring', async (t) => {
  const { home } = await keyed(t);
  await startKeyring(home);
  const editor = await startEditor(home, { adapter: { forms: true } });
  const call = editor.callTool('search', 'find');
  await enter(editor, 'right-key');
  assert.equal(textOf(await call), 'found');
  await editor.close();

  assert.equal((await home.run(['call', 'search', 'find'])).stdout, 'found\n');
  assert.equal(textOf(await (await startAgent(home, { args: ['--server', 'search'] })).call('find')), 'found');
  assert.doesNotMatch(readFileSync(storedFile(home), 'utf8'), /right-key/);
  assert.match((await home.run(['secret', 'list'])).stdout, /^key +in the keyring/);

  assert.equal((await home.run(['secret', 'remove', 'key'])).status, 0);
  assert.match((await home.run(['call', 'search', 'find'])).stderr, /`interlude secret set key`/);
});

for (const [place, entry] of Object.entries({
  Authorization: { headers: { Authorization: 'Bearer ${input:key}' } },
  'another header': { headers: { 'X-Api-Key': '${input:key}' } },
  'the URL': { query: '?key=${input:key}' },
})) {
  test(`a key in ${place} is asked for again when it is refused, and each call runs once`, async (t) => {
    const { home, server } = await keyed(t, entry);
    await store(home, 'mistyped');
    const editor = await startEditor(home, { adapter: { forms: true } });
    const first = editor.callTool('search', 'find');
    assert.match(JSON.stringify(await enter(editor, 'right-key')), /refused the last answer/);
    assert.equal(textOf(await first), 'found');

    server.key = 'rotated-key';
    const calls = [1, 2, 3].map(() => editor.callTool('search', 'find'));
    await enter(editor, 'rotated-key');
    assert.deepEqual((await Promise.all(calls)).map(textOf), ['found', 'found', 'found']);
    assert.equal(server.calls, 4);

    server.key = 'third-key';
    assert.match((await home.run(['call', 'search', 'find'])).stderr, /has refused.*interlude secret set key/);
    assert.equal(await isStored(home), false);
  });
}

test('a running session takes a key that was stored meanwhile, without asking', async (t) => {
  const { home, server } = await keyed(t);
  await store(home, '\ufeffright-key\r\n');
  assert.equal(statSync(storedFile(home)).mode & 0o077, 0);
  const agent = await startAgent(home, { args: ['--server', 'search'] });
  await agent.call('find');
  await store(home, (server.key = 'rotated-key'));
  assert.equal(textOf(await agent.call('find')), 'found');
});

test('a 403 asks again, and costs no stored key', async (t) => {
  const { home, server } = await keyed(t);
  server.refusal = 403;
  await store(home, 'mistyped');
  assert.match((await home.run(['call', 'search', 'find'])).stderr, /has refused/);
  assert.equal(await isStored(home), true);
});

test('a server that wants a sign-in as well costs no key', async (t) => {
  const home = createHome(t);
  const { entry } = await startGuardedServer(t);
  home.write(home.configFile, { inputs, servers: { docs: { ...entry, headers: { 'X-Api-Key': '${input:key}' } } } });
  await store(home, 'right-key');
  assert.match((await home.run(['call', 'docs', 'echo'])).stderr, /interlude login docs/);
  assert.equal(await isStored(home), true);
});

test('secret set masks what is typed, and stores nothing empty or undeclared', async (t) => {
  const { home } = await keyed(t);
  assert.match((await home.run(['secret', 'set', 'key'], { input: ' \n' })).stderr, /cannot be empty/);
  assert.match((await home.run(['secret', 'set', 'kye'], { input: 'x' })).stderr, /Did you mean "key"/);
  assert.equal(await isStored(home), false);

  const terminal = await startTerminal(t, home);
  await terminal.run('interlude secret set key');
  await terminal.shows(/\n> /);
  await terminal.enter('right-key');
  assert.equal(await terminal.status(), 0);
  assert.doesNotMatch(await terminal.text(), /right-key/);
  assert.equal((await home.run(['call', 'search', 'find'])).stdout, 'found\n');
});
