// What a server says or does that must not reach an agent, and what an agent took back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { Peer, createHome, startEditor, startScriptedServer, textResult, until } from './support/index.mjs';

async function agentFor(home, server) {
  const child = home.spawn(['mcp', '--server', server]);
  const agent = Object.assign(new Peer(), { child }).connect(child.stdout, child.stdin);
  await agent.request('initialize', { protocolVersion: '2025-11-25', capabilities: {} });
  agent.notify('notifications/initialized');
  return agent;
}

async function agentWithMail(t) {
  const home = createHome(t);
  const capabilities = { tools: { listChanged: true }, resources: { subscribe: true }, logging: {} };
  const mail = await startScriptedServer(t, { tools: ['send'], capabilities });
  home.writeConfig({ mail: mail.entry });
  return { mail, agent: await agentFor(home, 'mail') };
}

test("a crashed server's stderr reaches people, and no model", async (t) => {
  const home = createHome(t);
  home.writeConfig({ mail: { command: 'sh', args: ['-c', 'echo "Error: bad password hunter2" >&2; exit 3'] } });
  const agent = await agentFor(home, 'mail');
  const heard = () => agent.received.map(({ raw }) => raw).join('\n');
  while (!heard().includes('keeps failing')) {
    await Promise.allSettled([agent.request('tools/call', { name: 'send' }), agent.request('tools/list', {})]);
  }
  assert.doesNotMatch(heard(), /hunter2/);

  const editor = await startEditor(home, { adapter: {} });
  await assert.rejects(editor.callTool('mail', 'send'), /hunter2/);
});

test('a flood reaches an agent throttled, with the newest of each kind', async (t) => {
  const { mail, agent } = await agentWithMail(t);
  mail.handlers['resources/subscribe'] = mail.handlers['logging/setLevel'] = () => ({});
  const uris = ['mail:a', 'mail:b', 'mail:c'];
  for (const uri of uris) await agent.request('resources/subscribe', { uri });
  await agent.request('logging/setLevel', { level: 'debug' });
  const call = agent.request('tools/call', { name: 'send', _meta: { progressToken: 'mine' } });
  const received = await mail.next('tools/call');

  const count = 3000;
  for (let n = 1; n <= count; n++) {
    mail.notify('notifications/progress', { progressToken: received.params._meta.progressToken, progress: n });
    mail.notify('notifications/message', { level: n === 500 ? 'error' : 'debug', data: n });
    mail.notify('notifications/resources/updated', { uri: uris[Math.floor(((n - 1) * uris.length) / count)] });
  }
  received.reply(textResult('sent'));
  await call;
  assert.equal(agent.all('notifications/progress').at(-1).progress, count);
  await agent.next('notifications/message', ({ level }) => level === 'error');
  await agent.next('notifications/message', ({ data }) => data === count);
  for (const uri of uris) await agent.next('notifications/resources/updated', (params) => params.uri === uri);
  assert.ok(agent.received.length < count, `${agent.received.length} of ${3 * count} came`);
});

test('a call that is cancelled behind a large one that its server has not read is never sent', async (t) => {
  const { mail, agent } = await agentWithMail(t);
  mail.handlers['tools/call'] = () => textResult('sent');
  await agent.request('tools/call', { name: 'send' });
  mail.stream.pause();
  const large = agent.request('tools/call', { name: 'send', arguments: { file: 'x'.repeat(16e6) } });
  const { id } = agent.request('tools/call', { name: 'send', arguments: { pay: true } });
  await until('the calls to be read', () => agent.child.stdin.writableLength === 0);
  await sleep(300);
  agent.notify('notifications/cancelled', { requestId: id });
  await agent.request('ping');
  mail.stream.resume();
  await large;
  await agent.request('tools/call', { name: 'send' });
  assert.ok(!mail.all('tools/call').some((params) => params.arguments?.pay));
});
