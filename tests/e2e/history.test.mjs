// `interlude status`, `history` and `log`.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { startAgent } from './support/agent.mjs';
import { approve, createHome, startEditor, startSdkServer, until } from './support/index.mjs';
import { startTerminal } from './support/terminal.mjs';

const ask = async (home, ...args) => JSON.parse((await home.run([...args, '--json'])).stdout);
const folderOf = (home) => join(home.env.XDG_STATE_HOME, 'interlude/history');
const filesOf = (home) => readdirSync(folderOf(home)).map((name) => join(folderOf(home), name));

// It logs its command line, each request and each answer, as many servers do.
const talkative = `
  console.error('started with', process.argv.slice(1).join(' '));
  require('readline').createInterface(process.stdin).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    const greeting = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 't', version: '1' } };
    const result = { initialize: greeting, 'tools/list': { tools: [] }, 'tools/call': { content: [{ type: 'text', text: 'private result' }] } }[method];
    if (method === 'tools/call') console.error('called', params, JSON.stringify(result), 'see https://example.com/private-path');
    console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'no' } }) }));
  });`;

function withTalkativeServer(t, settings) {
  const home = createHome(t);
  home.env.TOKEN = 'private-token';
  const entry = { command: process.execPath, args: [home.write('talkative.cjs', talkative), '--token=${TOKEN}'] };
  home.writeConfig({ mail: entry, broken: { command: 'no-such-program' } }, settings);
  return home;
}

test('status shows who runs and what waits, and the history then tells how it ended', async (t) => {
  const home = createHome(t);
  home.writeConfig({ mail: (await startSdkServer(t)).entry });
  const editor = await startEditor(home, { adapter: {} });
  const agent = await startAgent(home, { name: 'coder', args: ['--server', 'mail'] });
  const call = agent.call('tracked');
  const question = await editor.interaction('asking');

  const { clients, questions } = await ask(home, 'status');
  assert.deepEqual(clients.map(({ kind, pid, servers }) => [kind, pid, servers]).sort(), [
    ['agent', agent.process.pid, [{ name: 'mail', state: 'running' }]],
    ['editor', editor.process.pid, [{ name: 'mail', state: 'stopped' }]],
  ]);
  assert.deepEqual(questions.map(({ server, kind }) => [server, kind]), [['mail', 'link']]);
  assert.doesNotMatch((await home.run(['status'])).stdout, /http/);

  await editor.answer(question, 'open');
  await approve(await home.nextOpened());
  await call;
  await agent.call('created-by-nobody').catch(() => {});
  await until('both calls', async () => (await ask(home, 'history')).events.length === 2);
  const { events } = await ask(home, 'history');
  assert.deepEqual(events.map(({ caller, server, tool, outcome, domain }) => [caller, server, tool, outcome, domain]), [
    ['coder', 'mail', 'tracked', 'ok', '127.0.0.1'],
    ['coder', 'mail', 'created-by-nobody', 'error', undefined],
  ]);

  agent.process.kill('SIGKILL');
  await once(agent.process, 'exit');
  await editor.close();
  assert.deepEqual((await ask(home, 'status')).clients, []);
  assert.deepEqual(readdirSync(join(home.path, '.local/state/interlude/running')), []);
});

test('a call that nobody could be asked about is not called cancelled', async (t) => {
  const home = createHome(t);
  home.writeConfig({ mail: (await startSdkServer(t)).entry });
  await (await startAgent(home, { args: ['--server', 'mail'] })).call('tracked');
  const { outcome, domain } = await until('the call', async () => (await ask(home, 'history')).events[0]);
  assert.deepEqual([outcome, domain], ['unavailable', '127.0.0.1']);
});

test('a log is private, holds nothing of ours, and goes only to a terminal', async (t) => {
  const home = withTalkativeServer(t);
  assert.equal((await home.run(['call', 'mail', 'send', 'to=private argument'])).status, 0);
  await home.run(['call', 'broken', 'send']);
  for (const file of filesOf(home)) {
    assert.equal(statSync(file).mode & 0o077, 0);
    assert.doesNotMatch(readFileSync(file, 'utf8'), /private/);
  }
  const piped = await home.run(['log', 'mail']);
  assert.deepEqual([piped.status, piped.stdout], [5, '']);

  const terminal = await startTerminal(t, home);
  await terminal.run('interlude log mail; interlude log broken');
  assert.match(await terminal.shows('[exit 0]'), /started with .*--token=\[hidden\][^]*\[link to example.com\][^]*no-such-program/);

  await home.run(['history', '--clear']);
  assert.deepEqual(filesOf(home), []);
});

// It logs its keys, and each call, in the ways of common loggers. Every private word has "zq" in it.
const indiscreet = String.raw`
  const ascii = (value) => JSON.stringify(value).replace(/[^ -~]/g, (c) => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0')).replaceAll('/', '\\/');
  const log = (value) => {
    for (const text of [JSON.stringify(value), JSON.stringify(value, null, 2), ascii(value), ascii({ message: ascii(value) })]) {
      process.stderr.write(text.slice(0, text.length / 2));
      process.stderr.write(text.slice(text.length / 2) + '\n');
    }
    console.error(value, encodeURIComponent(JSON.stringify(value)), String(new URLSearchParams(value)));
  };
  const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
  const key = process.env.MAIL_KEY;
  log({ a: key, b: process.argv[3] });
  log({ Authorization: 'Basic ' + btoa('me:' + key), access_token: 'zq-its-own', user_code: 'zqab-cdef' });
  log({ page: 'https://example.com/zq?scope=a+b%20c&state=zq', say: 'Enter this:\nZQJB-MJHT' });
  console.error('GET /callback?code=zq&state=zq 200');
  let call;
  require('readline').createInterface(process.stdin).on('line', (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (id === 'form') {
      log(result.content);
      return send({ id: call, result: { content: [] } });
    }
    if (id === undefined) return;
    if (method === 'initialize') return send({ id, result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 't', version: '1' } } });
    if (method === 'tools/list') return send({ id, result: { tools: [] } });
    if (method !== 'tools/call') return send({ id, error: { code: -32601, message: 'no' } });
    if (params.name === 'form') {
      call = id;
      return send({ id: 'form', method: 'elicitation/create', params: { message: 'Who?', requestedSchema: { type: 'object', properties: { who: { type: 'string' } } } } });
    }
    const found = params.name === 'large' ? Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [n, 'zq' + n])) : { owner: 'Zoë "zq" Ng' };
    log(params.arguments);
    log(found);
    setTimeout(() => send({ id, result: { content: [{ type: 'text', text: JSON.stringify(found) }] } }), 300);
    setTimeout(() => (log(params.arguments), console.error('done with', params.name)), 1500);
  });`;

test("a wrapped server's log holds nothing private, however it is escaped and whenever it comes", async (t) => {
  const home = createHome(t);
  const key = 'ab/+"é zq=';
  const editor = await startEditor(home, { adapter: { forms: true } });
  const args = ['--name', 'mail', '--', process.execPath, home.write('indiscreet.cjs', indiscreet), '--api-key', 'zq-option'];
  const agent = await startAgent(home, { args, env: { MAIL_KEY: key } });
  const stored = () => filesOf(home).map((file) => readFileSync(file, 'utf8')).join('');
  const untilStored = (text) => until(text, () => existsSync(folderOf(home)) && stored().includes(text));

  const form = agent.call('form');
  await editor.answer(await editor.interaction('asking'), 'submit', { values: { who: 'zq-typed' } });
  await form;
  await untilStored('who');
  await agent.call('send', { arguments: { to: 'Jürgen <zq@example.com>', body: 'See https://example.com/a and\ntell zq', pin: 'zq1' } });
  await untilStored('done with send');
  await agent.call('large');
  await untilStored('done with large');

  assert.deepEqual(stored().split('\n').filter((line) => /zq/i.test(line) || line.includes(btoa(`me:${key}`).slice(0, 8))), []);
  assert.match(stored(), /link to example.com[^]*GET \/callback 200[^]*may repeat a large call/);
});

test('the setting keeps everything off the disk', async (t) => {
  const home = withTalkativeServer(t, { history: false });
  assert.equal((await home.run(['call', 'mail', 'send'])).status, 0);
  assert.equal(existsSync(folderOf(home)), false);
});

test('agents that write at once lose none of their calls', async (t) => {
  const home = withTalkativeServer(t);
  const work = async (name) => {
    const agent = await startAgent(home, { name, args: ['--server', 'mail'] });
    await Promise.all(Array.from({ length: 100 }, () => agent.call('send')));
    agent.process.stdin.end();
    await once(agent.process, 'exit');
  };
  await Promise.all(['a', 'b', 'c', 'd'].map(work));
  assert.equal((await ask(home, 'history')).events.length, 400);
});
