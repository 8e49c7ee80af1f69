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
