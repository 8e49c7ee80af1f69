// Servers and editors that do what the specifications leave open, or what real ones get wrong.
import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';

import { createHome, listenOnLoopback, startEditor, startScriptedServer, textOf, textResult, until } from './support/index.mjs';

const link = 'http://127.0.0.1:9/pay?session_id=1';
const elicitation = { mode: 'url', elicitationId: 'e1', url: link, message: 'Pay to go on.' };
const refusal = { code: -32042, message: 'Finish your checkout session', data: { elicitations: [elicitation] } };

/** `routes` are by JSON-RPC or HTTP method, and get `{ send(body, status), request, response, nth }`. */
async function startWithHttp(t, routes) {
  const counts = {};
  const all = {
    'server/discover': ({ send }) => send({ error: { code: -32601, message: 'Method not found' } }),
    initialize: ({ send }) => send({ result: { protocolVersion: '2025-11-25', capabilities: {} } }),
    ...routes,
  };
  const url = await listenOnLoopback(t, async (request, response) => {
    const { id, method } = request.method === 'POST' ? await json(request) : request;
    counts[method] = (counts[method] ?? 0) + 1;
    const headers = { 'content-type': 'application/json', 'mcp-session-id': 's1' };
    const send = (body, status = 200) => response.writeHead(status, headers).end(JSON.stringify({ jsonrpc: '2.0', id, ...body }));
    if (all[method]) all[method]({ send, request, response, nth: counts[method] });
    else response.writeHead(request.method === 'POST' ? 202 : 405).end();
  });
  const home = createHome(t);
  home.writeConfig({ mail: { url } });
  return { counts, editor: await startEditor(home, { adapter: {} }) };
}

async function startWithStdio(t, options) {
  const home = createHome(t);
  const server = await startScriptedServer(t);
  home.writeConfig({ mail: server.entry });
  const editor = await startEditor(home, options);
  const call = editor.callTool('mail', 'send');
  return { server, editor, call, received: await server.next('tools/call') };
}

const failsOnce = (error, status) => ({ send, nth }) => (nth === 1 ? send({ error }, status) : send({ result: textResult('sent') }));

for (const status of [400, 401, 404]) {
  test(`a refusal with the status ${status} parks the call`, async (t) => {
    const { editor, counts } = await startWithHttp(t, { 'tools/call': failsOnce(refusal, status) });
    editor.callTool('mail', 'send');
    assert.equal((await editor.interaction('asking')).link.url, link);
    assert.equal(counts['tools/call'], 1);
  });
}

test("a tool's own error is not taken for a lost session, so the tool runs once", async (t) => {
  for (const [status, message] of [[400, 'Sent, but the SMTP session broke'], [404, 'No such mailbox']]) {
    const { editor, counts } = await startWithHttp(t, { 'tools/call': failsOnce({ code: -32603, message }, status) });
    await assert.rejects(editor.callTool('mail', 'send'), { code: -32603, message });
    assert.equal(counts['tools/call'], 1);
  }
});

test('a lost session is begun anew, however the server words it', async (t) => {
  const cases = [
    [404, -32001, 'Not found'],
    [404, -32603, 'Session not found'],
    [400, -32000, 'Bad Request: No valid session ID provided'],
    [400, -32000, 'Server not initialized'],
  ];
  for (const [status, code, message] of cases) {
    const lost = failsOnce({ code, message }, status);
    const { editor, counts } = await startWithHttp(t, { 'tools/call': lost, ping: lost });
    assert.equal(textOf(await editor.callTool('mail', 'send')), 'sent');
    assert.equal(counts.initialize, 2);
  }
});

test('a wait survives a stream that cannot be resumed', async (t) => {
  let stream;
  const { editor } = await startWithHttp(t, {
    'tools/call': failsOnce(refusal),
    GET({ send, request, response }) {
      if (request.headers['last-event-id']) return send({ error: { code: -32000, message: 'Invalid event ID' } }, 400);
      stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      stream.write('id: 1\ndata: \n\n');
    },
  });
  const call = editor.callTool('mail', 'send');
  await editor.answer(await editor.interaction('asking'), 'copy');
  (await until('the stream', () => stream)).end();
  assert.equal(textOf(await call), 'sent');
});

test('a new server that answers the probe after `initialize` is still taken as new', async (t) => {
  let answerProbe;
  const { editor } = await startWithHttp(t, {
    'server/discover': ({ send }) => (answerProbe = () => send({ result: { supportedVersions: ['2026-07-28'] } })),
    initialize({ send, response }) {
      response.on('finish', () => setTimeout(answerProbe, 50));
      send({ result: { protocolVersion: '2025-11-25', capabilities: {} } });
    },
  });
  await editor.request('interlude/control', { server: 'mail', action: 'start' });
  assert.equal((await editor.request('interlude/servers')).servers[0].revision, '2026-07-28');
});

test('a line may start with a byte order mark', async (t) => {
  const { server, call, received } = await startWithStdio(t);
  server.send(`\ufeff${JSON.stringify({ jsonrpc: '2.0', id: received.id, result: textResult('sent') })}`);
  assert.equal(textOf(await call), 'sent');
});

test("a blocked link in a server's request is explained in its log", async (t) => {
  const { server, editor } = await startWithStdio(t);
  await assert.rejects(server.request('elicitation/create', { ...elicitation, url: 'ftp://127.0.0.1/' }));
  assert.match((await editor.request('interlude/log', { server: 'mail' })).lines.join(), /blocked by the rule "scheme"/);
});

test('a plain editor shows the link that the user is to open', async (t) => {
  const { editor, received } = await startWithStdio(t);
  received.fail(refusal);
  await editor.choose('Open it myself');
  assert.equal((await editor.next('window/showMessage')).params.message, `Open this link: ${link}`);
});

test('an unknown command is refused, whatever its name', async (t) => {
  const editor = await startEditor(createHome(t));
  for (const command of ['', ',', 'retry', 'interlude.open']) {
    await assert.rejects(editor.request('workspace/executeCommand', { command }), { code: -32602 });
  }
});

test('a flood starves no other server, and little of it reaches the agent', async (t) => {
  const line = (message) => JSON.stringify({ jsonrpc: '2.0', ...message });
  const said = [
    { id: 1, error: { code: -32601, message: 'Method not found' } },
    { id: 2, result: { protocolVersion: '2025-11-25' } },
    { method: 'notifications/message', params: { level: 'info', data: 'x' } },
  ];
  // Large writes keep the pipe full, so that one turn of reading it fills the whole backlog.
  const script = 'read _; echo "$0"; read _; echo "$1"; yes "$2" | dd obs=1M';
  const loud = { command: 'sh', args: ['-c', script, ...said.map(line)] };
  const quiet = await startScriptedServer(t);
  const home = createHome(t);
  home.writeConfig({ loud, quiet: quiet.entry });
  const child = home.spawn(['mcp']);
  const send = (id, method, params) => child.stdin.write(`${line({ id, method, params })}\n`);
  send(1, 'initialize', {});
  send(2, 'tools/call', { name: 'quiet__send' });
  const waiting = await quiet.next('tools/call');
  send(3, 'tools/call', { name: 'loud__send' });

  // The answer comes once the flood is in full swing.
  let heard = '';
  child.stdout.on('data', (chunk) => (heard += chunk));
  await until('the flood', () => heard.includes('notifications/message'));
  waiting.reply(textResult('heard'));
  await until('the answer', () => heard.includes('heard'));
  assert.ok(heard.length < 1_000_000, `${heard.length} bytes`);
});

test('an ill-formed byte is replaced wherever it stands in a long line', async (t) => {
  // Its answer is an `é` in Latin-1, between so many in UTF-8.
  const script = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const { before = 0, after = 0 } = params?.arguments ?? {};
    const result = { protocolVersion: '2025-11-25', content: [{ type: 'text', text: 'é'.repeat(before) + '#' + 'é'.repeat(after) }] };
    const answer = method === 'server/discover' ? { error: { code: -32601, message: 'No' } } : { result };
    if (id) process.stdout.write(Buffer.from(JSON.stringify({ jsonrpc: '2.0', id, ...answer }) + '\\n').map((byte) => (byte === 35 ? 0xe9 : byte)));
  })`;
  const home = createHome(t);
  home.writeConfig({ mail: { command: process.execPath, args: ['-e', script] } });
  const editor = await startEditor(home);
  const bytes = [];
  editor.process.stdout.on('data', (chunk) => bytes.push(chunk));
  for (const [before, after] of [[0, 0], [0, 400_000], [200_000, 200_000], [400_000, 0]]) {
    const text = textOf(await editor.callTool('mail', 'read', { before, after }));
    assert.ok(text === `${'é'.repeat(before)}\uFFFD${'é'.repeat(after)}`, `${before} before`);
  }
  assert.ok(!Buffer.concat(bytes).includes(0xe9));
});
