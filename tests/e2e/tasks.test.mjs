// A tool that runs as a task is one call to every kind of caller.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

import { binary, createHome, startEditor, textOf, textResult, until } from './support/index.mjs';
import { result, startQuirky } from './support/quirky-server.mjs';

const everything = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-everything/dist/index.js'));
const research = 'simulate-research-query';

function homeWithEverything(t, more) {
  const home = createHome(t);
  home.writeConfig({ everything: { command: process.execPath, args: [everything, 'stdio'], ...more } });
  return home;
}

describe(`server-everything's ${research}`, { concurrency: true }, () => {
  for (const shared of [false, true]) {
    test(`through interlude call${shared ? ', with a shared server' : ''}`, async (t) => {
      const home = createHome(t);
      home.writeConfig({ everything: { command: process.execPath, args: [everything, 'stdio'], shared } }, { idleSeconds: 1 });
      const { status, stdout, stderr } = await home.run(['call', 'everything', research, '{"topic": "otters"}']);
      assert.equal(status, 0, stderr);
      assert.match(stdout, /Research Report: otters/);
    });
  }

  test('through an editor, with its form', async (t) => {
    const editor = await startEditor(homeWithEverything(t), { adapter: { forms: true } });
    const call = editor.callTool('everything', research, { topic: 'python', ambiguous: true });
    await editor.answer(await editor.interaction('asking'), 'submit', { values: { interpretation: 'snake' } });
    assert.match(textOf(await call), /Research Report: python \(snake\)/);
  });

  test("through the SDK's client as an agent, with its form and its progress", async (t) => {
    const home = homeWithEverything(t);
    const client = new Client({ name: 'sdk-agent', version: '1' }, { capabilities: { elicitation: { form: {} } } });
    client.setRequestHandler(ElicitRequestSchema, () => ({ action: 'accept', content: { interpretation: 'comedy' } }));
    await client.connect(new StdioClientTransport({ command: binary, args: ['mcp'], cwd: home.workspace, env: home.env }));
    t.after(() => client.close());

    // The SDK refuses to call a tool that its list marks as a task.
    const name = `everything__${research}`;
    await until('the tool', async () => (await client.listTools()).tools.some((tool) => tool.name === name));
    const stages = [];
    const onprogress = ({ message }) => stages.push(message);
    const answer = await client.callTool({ name, arguments: { topic: 'python', ambiguous: true } }, undefined, { onprogress });
    assert.match(textOf(answer), /Research Report: python \(comedy\)/);
    assert.equal(answer._meta, undefined);
    assert.ok(stages.some((stage) => stage?.endsWith('...')), `${stages}`);
  });
});

/** A remote server whose tool starts a task that lasts until `task.status` is changed. */
async function startWithTask(t) {
  const started = await startQuirky(t);
  const { server } = started;
  const task = { taskId: 'task-1', status: 'working', pollInterval: 50 };
  server.capabilities = { tools: {}, tasks: { cancel: {}, requests: { tools: { call: {} } } } };
  Object.assign(server.handlers, {
    'tools/list': () => ({ tools: [{ name: 'send', inputSchema: { type: 'object' }, execution: { taskSupport: 'required' } }] }),
    'tools/call': () => ++server.runs && { task },
    'tasks/get': () => task,
    'tasks/result': () => textResult('sent'),
    'tasks/cancel': () => Object.assign(task, { status: 'cancelled' }),
  });
  server.quirk = ({ method }) => method === 'tasks/result' && task.status === 'working';
  const polls = () => server.requests.filter(({ method }) => method === 'tasks/get').length;
  const polled = (before = polls()) => until('a poll', () => polls() > before);
  return { ...started, task, polled };
}

test('a task is picked up again after an outage that cost the session', async (t) => {
  const { server, task, call, polled } = await startWithTask(t);
  const held = [];
  const usualQuirk = server.quirk;
  server.quirk = (request) => usualQuirk(request) && Boolean(held.push(request.response));
  const answer = call();
  await polled();

  server.quirk = ({ response }) => Boolean(response.destroy());
  for (const response of held) response.destroy();
  server.sessions.clear();
  await polled();
  await polled();
  task.status = 'completed';
  server.quirk = () => {};
  assert.equal(await answer, 'sent');
  assert.deepEqual([server.runs, server.greetings], [1, 2]);
});

test('Ctrl-C in interlude call cancels a remote task', async (t) => {
  const { home, task, polled } = await startWithTask(t);
  const command = home.spawn(['call', 'mail', 'send']);
  await polled();
  command.kill('SIGINT');
  await once(command, 'exit');
  await until('the cancellation', () => task.status === 'cancelled');
});

test("the extension's requests name their task in a header", async (t) => {
  const { server, call } = await startQuirky(t);
  const task = { taskId: 'task-1', status: 'working', pollIntervalMs: 50 };
  const results = {
    'server/discover': { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } },
    'tools/call': { resultType: 'task', ...task },
    'tasks/get': { resultType: 'complete', ...task, status: 'completed', result: textResult('sent') },
  };
  server.quirk = ({ id, method }) => result(id, results[method]);
  assert.equal(await call(), 'sent');
  const { headers } = server.requests.at(-1);
  assert.deepEqual([headers['mcp-method'], headers['mcp-name']], ['tasks/get', 'task-1']);
});
