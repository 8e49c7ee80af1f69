// `interlude mcp` with real sockets, pipes and processes. Its rules are in tests/unit/gateway.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { startAgent } from './support/agent.mjs';
import { createHome, followLink, startScriptedServer, textOf, textResult, until } from './support/index.mjs';
import { setUpSignIn } from './support/sign-in.mjs';

const everything = join(import.meta.dirname, '../node_modules/@modelcontextprotocol/server-everything/dist/index.js');

async function homeWithMail(t) {
  const home = createHome(t);
  const mail = await startScriptedServer(t, { tools: ['send'] });
  home.writeConfig({ mail: mail.entry });
  return { home, mail };
}

test('an agent that stops reading does not fill its memory', async (t) => {
  const { home, mail } = await homeWithMail(t);
  const flood = 100 * 2 ** 20;
  const result = textResult('x'.repeat(2 ** 20));
  mail.handlers['tools/call'] = () => result;
  const agent = await startAgent(home);
  agent.process.stdout.pause();

  const calls = Array.from({ length: flood / 2 ** 20 }, () => agent.call('mail__send'));
  await until('the server to be held up', () => mail.stream.writableLength > flood / 2);
  const { pid } = agent.process;
  const peak = 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  // A sanitizer holds on to what was freed.
  if (!/libasan|asan_/.test(readFileSync(`/proc/${pid}/maps`, 'utf8'))) assert.ok(peak < flood * 0.75, `${peak} bytes`);

  agent.process.stdout.resume();
  for (const answer of await Promise.all(calls)) assert.equal(textOf(answer).length, 2 ** 20);
});

test('it exits when the agent closes its end, and its call is cancelled', async (t) => {
  const { home, mail } = await homeWithMail(t);
  const agent = await startAgent(home);
  agent.call('mail__send');
  const call = await mail.next('tools/call');
  agent.process.stdin.end();
  assert.deepEqual(await once(agent.process, 'exit'), [0, null]);
  assert.equal((await mail.next('notifications/cancelled')).params.requestId, call.id);
});

test("everything that the reference server offers passes, beside another server's", async (t) => {
  const { home, mail } = await homeWithMail(t);
  home.writeConfig({ mail: mail.entry, all: { command: process.execPath, args: [everything, 'stdio'] } });
  const agent = await startAgent(home);
  assert.match(textOf(await agent.call('all__echo', { arguments: { message: 'hi' } })), /hi/);

  const listed = (method, member, matches) => until(method, async () => (await agent.request(method))[member].find(matches));
  await listed('tools/list', 'tools', ({ name }) => name === 'mail__send');
  await listed('tools/list', 'tools', ({ name, annotations }) => name === 'all__echo' && annotations.readOnlyHint);

  const prompt = await listed('prompts/list', 'prompts', ({ name }) => name === 'all__completable-prompt');
  const ref = { type: 'ref/prompt', name: prompt.name };
  const { completion } = await agent.request('completion/complete', { ref, argument: { name: 'department', value: 'Eng' } });
  assert.deepEqual(completion.values, ['Engineering']);
  assert.ok((await agent.request('prompts/get', { name: 'all__simple-prompt' })).messages.length > 0);

  const { uriTemplate } = await listed('resources/templates/list', 'resourceTemplates', Boolean);
  const { uri } = await listed('resources/list', 'resources', Boolean);
  for (const each of [uri, uriTemplate.replace(/\{.*\}/, '1')]) {
    assert.equal((await agent.request('resources/read', { uri: each })).contents[0].uri, each);
  }

  await agent.request('logging/setLevel', { level: 'debug' });
  await agent.request('resources/subscribe', { uri });
  await agent.call('all__toggle-subscriber-updates');
  await agent.next('notifications/resources/updated', (params) => params.uri === uri);
  await agent.next('notifications/message');

  await agent.call('all__trigger-long-running-operation', { arguments: { duration: 0.2, steps: 2 }, _meta: { progressToken: 'p' } });
  assert.deepEqual(agent.all('notifications/progress')[0], { progress: 1, total: 2, progressToken: 'p' });
});

test('a sign-in that a list needs is put to the host, and the tools come by a list change', async (t) => {
  const { home } = await setUpSignIn(t);
  const agent = await startAgent(home, { capabilities: { elicitation: { url: {} } } });
  assert.deepEqual((await agent.request('tools/list')).tools, []);
  const question = await agent.next('elicitation/create');
  question.reply({ action: 'accept' });
  await followLink(question.params.url);

  await agent.next('notifications/tools/list_changed');
  assert.ok((await agent.request('tools/list')).tools.some(({ name }) => name === 'docs__echo'));
  assert.equal(textOf(await agent.call('docs__echo', { arguments: { text: 'hi' } })), 'hi');
  assert.equal(agent.all('elicitation/create').length, 1);
});
