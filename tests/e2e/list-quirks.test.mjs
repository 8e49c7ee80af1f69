// Lists as public bug reports describe them, through an editor and the official SDKs' clients.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { test } from 'node:test';

import { Client as ClientV2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as TransportV2 } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/stdio.js';

import { startAgent } from './support/agent.mjs';
import { binary } from './support/index.mjs';
import { error, startQuirky } from './support/quirky-server.mjs';

const tool = (name, more) => ({ name, inputSchema: { type: 'object' }, ...more });
const page = (names, nextCursor) => ({ tools: [...names].map((name) => tool(name)), nextCursor });
const namesOf = (items) => items.map(({ name }) => name).join('');

// Each server has the tools a, b and c.
const pagings = {
  'a null cursor': () => page('abc', null),
  // modelcontextprotocol/java-sdk#575, modelcontextprotocol/csharp-sdk#1072
  'an empty cursor on its only page': () => page('abc', ''),
  'an empty cursor on its last page': (cursor) => (cursor ? page('c', '') : page('ab', 'more')),
  'an empty cursor that it refuses': (cursor) => cursor === undefined && page('abc', ''),
  // PrefectHQ/fastmcp#5025
  'an empty cursor that leads on': (cursor) => (cursor === '' ? page('bc') : page('a', '')),
  // DeusData/codebase-memory-mcp#1247
  'a cursor that does not advance': () => page('abc', '3'),
  'its last cursor again': (cursor) => page(cursor ? 'c' : 'ab', 'more'),
  'numbers for cursors': (cursor = 0) => page('abc'[cursor], cursor < 2 ? cursor + 1 : undefined),
  'cursors in a ring': (cursor = '0') => page('abc'[cursor], `${(Number(cursor) + 1) % 3}`),
  'an empty page on the way': (cursor = '0') => [page('a', '1'), page('', '2'), page('bc')][cursor],
};

for (const [what, pageAt] of Object.entries(pagings)) {
  test(`a list with ${what} is whole, and ends`, async (t) => {
    const { home, server, editor } = await startQuirky(t);
    server.handlers['tools/list'] = (params) => pageAt(params?.cursor);
    server.quirk = ({ method, id, params }) => method === 'tools/list' && !pageAt(params?.cursor) && error(200, id, -32602, 'Bad cursor');

    // An agent that is served this one server, which runs, pages through it itself.
    const agent = await startAgent(home, { args: ['--server', 'mail'] });
    await agent.call('a');
    const seen = [];
    let cursor;
    do {
      const listed = await agent.request('tools/list', { cursor });
      seen.push(...listed.tools);
      cursor = listed.nextCursor;
      assert.ok(cursor === undefined || (typeof cursor === 'string' && cursor), `the agent got the cursor ${cursor}`);
      assert.ok(seen.length <= 3, `the agent got ${namesOf(seen)}`);
    } while (cursor);
    assert.equal(namesOf(seen), 'abc');
    assert.equal(namesOf((await editor.request('interlude/catalog', { server: 'mail', kind: 'tools' })).items), 'abc');
  });
}

const oddTools = [
  // anthropics/claude-code#88049, sandialabs/atlas-ui-3#727, esengine/DeepSeek-Reasonix#6449
  tool('union', { inputSchema: { anyOf: [{ type: 'object' }] } }),
  tool('string', { inputSchema: { type: 'string' } }),
  tool('null', { inputSchema: null }),
  // ThinkInAIXYZ/deepchat#2075
  tool('bad_type', { outputSchema: { type: 'object', properties: { list: { items: { type: 'int' } } } } }),
  tool('bad_reference', { outputSchema: { type: 'object', properties: { a: { $ref: '#/$defs/Gone' } } } }),
  tool('nulls', { title: null, description: null, annotations: null, outputSchema: null, icons: null, _meta: null }),
  tool('hints', { annotations: { readOnlyHint: 'true', destructiveHint: true } }),
  tool('empty_lists', { inputSchema: { type: 'object', properties: [], required: null } }),
  tool('any', { inputSchema: { type: 'object', properties: { value: true } } }),
];
const soundTool = tool('sound', {
  outputSchema: { type: 'object', properties: { type: { $ref: '#/$defs/Kind' } }, $defs: { Kind: { type: ['string', 'null'] } } },
});

for (const [sdk, Client, Transport] of [
  ['SDK 1', ClientV1, TransportV1],
  ['SDK 2', ClientV2, TransportV2],
]) {
  for (const args of [[], ['--server', 'mail']]) {
    test(`odd items spoil no list of \`${['interlude mcp', ...args].join(' ')}\` for ${sdk}`, async (t) => {
      const { home, server } = await startQuirky(t);
      server.capabilities = { tools: {}, prompts: {}, resources: {} };
      server.handlers['tools/list'] = () => ({ tools: [...oddTools, null, { description: 'No name' }, soundTool] });
      server.handlers['prompts/list'] = () => ({ prompts: [{ name: 'p', description: null, arguments: [{ name: 'a', required: null }] }] });
      server.handlers['resources/list'] = () => ({ resources: [{ uri: 'mail://inbox', mimeType: null }] });
      const client = new Client({ name: 'sdk-agent', version: '1' });
      await client.connect(new Transport({ command: binary, args: ['mcp', ...args], cwd: home.workspace, env: home.env }));
      t.after(() => client.close());

      const { tools } = await client.listTools();
      assert.deepEqual(
        tools.map(({ name }) => name.replace('mail__', '')),
        [...oddTools, soundTool].map(({ name }) => name),
      );
      assert.deepEqual(tools.at(-1).outputSchema, soundTool.outputSchema);
      assert.deepEqual(tools.find(({ name }) => name.endsWith('hints')).annotations, { destructiveHint: true });
      assert.deepEqual((await client.listPrompts()).prompts[0].arguments, [{ name: 'a' }]);
      assert.equal((await client.listResources()).resources[0].uri, 'mail://inbox');
    });
  }
}

test('an agent on 2025-03-26 gets one answer to its batch, and a later one is refused', async (t) => {
  const { home } = await startQuirky(t);
  async function answerTo(protocolVersion, batch) {
    const gateway = home.spawn(['mcp']);
    const lines = createInterface({ input: gateway.stdout });
    const ask = async (message) => {
      gateway.stdin.write(`${JSON.stringify(message)}\n`);
      for (;;) {
        const answer = JSON.parse((await once(lines, 'line'))[0]);
        if (!answer.method) return answer;
      }
    };
    await ask({ jsonrpc: '2.0', id: 0, method: 'initialize', params: { protocolVersion, capabilities: {} } });
    return ask(batch.map((message) => ({ jsonrpc: '2.0', ...message })));
  }
  const call = { method: 'tools/call', params: { name: 'mail__send' } };
  const batch = [
    { method: 'notifications/initialized' },
    { id: 1, ...call },
    { id: 2, method: 'ping' },
    { id: 3, ...call },
    { method: 'notifications/cancelled', params: { requestId: 3 } },
    { id: 4 },
  ];
  const answers = await answerTo('2025-03-26', batch);
  assert.deepEqual(Object.fromEntries(answers.map(({ id, result, error }) => [id, result ?? error.code])), {
    1: { content: [{ type: 'text', text: 'run 1' }] },
    2: {},
    4: -32600,
  });
  assert.equal((await answerTo('2025-06-18', batch)).error.code, -32600);
});
