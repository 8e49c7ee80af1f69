// What an agent hears of a server that puts its sign-in link in results, logs and progress.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Peer, createHome, startEditor, startScriptedServer, textOf, textResult } from './support/index.mjs';

const link = 'https://accounts.example.com/authorize?response_type=code&client_id=c1&state=secret-state';
const deviceWords = 'To sign in, use a web browser to open the page https://microsoft.com/devicelogin and enter the code QX7RT2LMA to authenticate.';
const failure = (text) => ({ ...textResult(text), isError: true });

async function start(t, { hasEditor = true } = {}) {
  const home = createHome(t);
  const mail = await startScriptedServer(t, { tools: ['send'], capabilities: { tools: {}, logging: {} } });
  mail.handlers['logging/setLevel'] = () => ({});
  home.writeConfig({ mail: mail.entry });
  const editor = hasEditor && (await startEditor(home));
  const child = home.spawn(['mcp', '--server', 'mail']);
  const agent = new Peer().connect(child.stdout, child.stdin);
  await agent.request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'agent', version: '1' } });
  agent.notify('notifications/initialized');
  await agent.request('logging/setLevel', { level: 'debug' });
  const call = agent.request('tools/call', { name: 'send', arguments: {}, _meta: { progressToken: 'p' } });
  const heard = () => agent.received.map(({ raw }) => raw).join('\n');
  return { home, mail, editor, agent, call, heard, arrived: await mail.next('tools/call') };
}

const cases = {
  'is asked for': { url: link, says: /has asked the user/ },
  'is blocked': { url: link.replace('https', 'http'), says: /was blocked/ },
  'finds nobody to ask': { url: link, hasEditor: false, says: /Interlude has/ },
};
for (const [name, { url, says, ...options }] of Object.entries(cases)) {
  test(`a link in an error that ${name} is taken out`, async (t) => {
    const { call, arrived, heard } = await start(t, options);
    arrived.reply(failure(`Please sign in: ${url}`));
    assert.match(textOf(await call), says);
    assert.doesNotMatch(heard(), /secret-state/);
  });
}

test('a link and a code go to the person, from a log notification, progress and the result', async (t) => {
  const { mail, editor, agent, call, arrived, heard } = await start(t);
  mail.notify('notifications/message', { level: 'info', data: { hint: deviceWords } });
  assert.match(await editor.choose('Open'), /Code to enter there: QX7RT2LMA/);
  mail.notify('notifications/progress', { progressToken: arrived.params._meta.progressToken, progress: 1, message: `Or visit ${link}` });
  await agent.next('notifications/message');
  await agent.next('notifications/progress', ({ message }) => message?.includes('Or visit'));
  arrived.reply(textResult(`Signed in with QX7RT2LMA, and not at ${link}`));
  assert.match(textOf(await call), /^Signed in with/);
  assert.doesNotMatch(heard(), /secret-state|QX7RT2LMA/);
});
