// Remote servers as public bug reports describe them. A comment names the report that a case plays.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from 'node:zlib';

import { textResult, until } from './support/index.mjs';
import { answer, error, result, startQuirky } from './support/quirky-server.mjs';

const events = 'text/event-stream';
const reasonIs = (reason) => (failure) => failure.data?.reason === reason;
const forResults = (change) => (request) => request.usual().status === 200 && change(request.usual(), request);
const retyped = (type, rewrite = (body) => body) =>
  forResults(({ headers, body }) => answer(200, rewrite(body), null, { ...headers, 'content-type': type }));
const packed = (encoding, pack) =>
  forResults(({ headers, body }) => answer(200, pack(body), null, { ...headers, 'content-encoding': encoding }));
const forMethod = (wanted, given) => (request) => request.method === wanted && given;

const harmless = {
  // awslabs/mcp#3295, mark3labs/mcp-go#717, modelcontextprotocol/java-sdk#748
  'answers a notification with 200 and null': forMethod('notifications/initialized', answer(200, 'null')),
  'answers a notification with 204': forMethod('notifications/initialized', answer(204, '', null)),
  'answers a notification in plain text': forMethod('notifications/initialized', answer(202, 'Accepted', 'text/plain')),
  // modelcontextprotocol/csharp-sdk#1765 and #1848, adcontextprotocol/adcp-client#2434
  'refuses the probe with 404': forMethod('server/discover', answer(404, 'Invalid session ID', 'text/plain')),
  'refuses the probe with an error in plain text': forMethod('server/discover', answer(400, error(400, null, -32600, 'No').body, 'text/plain')),
  'refuses the probe with 401': forMethod('server/discover', answer(401, '', null, { 'www-authenticate': 'Bearer' })),
  'refuses the probe with 403': forMethod('server/discover', answer(403, '', null)),
  'drops the connection on the probe': ({ method, response }) => method === 'server/discover' && Boolean(response.destroy()),
  // j0hanz/filesystem-mcp#6
  'answers GET with JSON': ({ verb }) => verb === 'GET' && answer(200, { status: 'ok' }),
  // aklivity/zilla#2214, ThinkInAIXYZ/go-mcp#200
  'names no content type': retyped(''),
  'calls JSON plain text': retyped('text/plain'),
  'calls JSON an event stream': retyped(events),
  'calls an event stream JSON': retyped('application/json', (body) => `event: message\ndata: ${body}\n\n`),
  'gives its event stream a charset': retyped(`${events}; charset=utf-8`, (body) => `data: ${body}\n\n`),
  // modelcontextprotocol/typescript-sdk#2790
  'begins with a byte order mark': retyped('application/json', (body) => `\uFEFF${body}`),
  // quarkiverse/quarkus-langchain4j#2871, profullstack/sh1pt#705, koala73/worldmonitor#4781
  'puts no space after a colon': retyped(events, (body) => `event:message\r\ndata:${body}\r\n\r\n`),
  'spreads an answer over data lines': retyped(events, (body) => `data: ${body.replace(',', ',\ndata: ')}\n\n`),
  'primes its stream with an empty event': retyped(events, (body) => `id: 0\nretry: 1000\ndata:\n\ndata: ${body}\n\n`),
  // vercel/ai#16865
  'ends its stream without a blank line': retyped(events, (body) => `data: ${body}`),
  'never sends the blank line': forResults(({ headers, body }, { response }) => {
    response.writeHead(200, { ...headers, 'content-type': events }).write(`data: ${body}`);
    return true;
  }),
  // drhelius/Geargrafx#134
  'promises more bytes than it sends': forResults(({ headers, body }, { response }) => {
    response.writeHead(200, { ...headers, 'content-length': body.length + 2 }).write(body, () => response.socket.end());
    return true;
  }),
  'answers in a batch': retyped('application/json', (body) => `[${body}]`),
  'packs with deflate': packed('deflate', deflateSync),
  'packs with Brotli': packed('br', brotliCompressSync),
  'packs an event stream that stays open': forResults(({ headers, body }, { response }) => {
    const gzip = createGzip();
    gzip.pipe(response.writeHead(200, { ...headers, 'content-type': events, 'content-encoding': 'gzip' }));
    gzip.write(`data: ${body}\n\n`);
    gzip.flush();
    return true;
  }),
  // wmde/WikidataMCP#3, opensearch-project/opensearch-mcp-server-py#271
  ...Object.fromEntries(
    [301, 302, 307].map((status) => [`adds a slash by ${status}`, ({ path }) => path === '/mcp' && answer(status, '', null, { location: '/mcp/' })]),
  ),
  // punkpeye/mcp-remote#168
  'lets in only those who bring its cookie back': ({ headers }) =>
    headers.cookie !== 'AWSALB=a1' && answer(307, '', null, { location: '/mcp', 'set-cookie': 'AWSALB=a1; Path=/' }),
};

for (const [what, quirk] of Object.entries(harmless)) {
  test(`a server that ${what}`, async (t) => {
    const { server, call } = await startQuirky(t);
    server.quirk = quirk;
    assert.equal(await call(), 'run 1');
    assert.equal(await call(), 'run 2');
    assert.equal(server.greetings, 1);
  });
}

// xpzouying/xiaohongshu-mcp#697
for (const [words, revision] of [
  ['Unsupported protocol version (supported versions: 2025-03-26, 2024-11-05)', '2025-03-26'],
  ['Bad protocol version', '2025-06-18'],
]) {
  test(`after "${words}", an older revision is offered with every capability`, async (t) => {
    const { server, call } = await startQuirky(t);
    server.quirk = ({ params }) => params?.protocolVersion > revision && answer(400, words, 'text/plain');
    await call();
    assert.equal(server.hello.protocolVersion, revision);
    assert.ok(server.hello.capabilities.elicitation);
  });
}

// strowk/mcp-k8s-go#40
test('a server that names the draft of the first revision', async (t) => {
  const { server, call } = await startQuirky(t);
  server.revision = '2024-10-07';
  assert.equal(await call(), 'run 1');
});

// modelcontextprotocol/python-sdk#1661
test('an answer that comes on the standalone stream after a 202', async (t) => {
  const { server, editor, call } = await startQuirky(t);
  let stream;
  server.quirk = ({ verb, method, usual, response }) => {
    if (verb === 'GET') return !(stream = response.writeHead(200, { 'content-type': events })).flushHeaders();
    if (method !== 'tools/call') return undefined;
    response.writeHead(202).end('Accepted', () => setTimeout(() => stream.write(`data: ${usual().body}\n\n`), 100));
    return true;
  };
  await editor.call('mail', 'ping');
  await until('the stream', () => stream);
  assert.equal(await call(), 'run 1');
});

/** Serves HTTP+SSE, with a session for each stream. */
function overSse(server, opensStream) {
  const streams = new Map();
  return ({ verb, path, id, method, response }) => {
    if (path === '/mcp' && !opensStream(verb)) return answer(405, '');
    if (path === '/mcp') {
      const endpoint = `/messages/${streams.size}`;
      streams.set(endpoint, response);
      server.sessions.add(endpoint);
      return response.writeHead(200, { 'content-type': events }).write(`event: endpoint\ndata: ${endpoint}\n\n`) || true;
    }
    if (!server.sessions.has(path)) return answer(404, 'Could not find session', 'text/plain');
    const value = method === 'initialize' ? { protocolVersion: '2024-11-05' } : server.handlers[method]?.();
    if (id !== undefined) streams.get(path).write(`data: ${result(id, value).body}\n\n`);
    return answer(202, 'Accepted', 'text/plain');
  };
}

// quarkiverse/quarkus-mcp-server#317
test('an HTTP+SSE server that opens its stream for a POST too', async (t) => {
  const { server, call } = await startQuirky(t);
  server.quirk = overSse(server, () => true);
  assert.equal(await call(), 'run 1');
});

// mcp-use/mcp-use#153
test('an HTTP+SSE session that is lost while its stream stays open', async (t) => {
  const { server, call } = await startQuirky(t);
  server.quirk = overSse(server, (verb) => verb === 'GET');
  await call();
  server.sessions.clear();
  assert.equal(await call(), 'run 2');
});

const provenLosses = {
  // DAWNCR0W/affine-mcp-server#301, modelcontextprotocol/rust-sdk#559, helidon-io/helidon-mcp#152
  400: () => error(400, null, -32000, 'Bad Request: No valid session ID or not an initialize request'),
  401: () => answer(401, 'Unauthorized: Session not found', 'text/plain'),
  '404 with a broken answer': (id) => answer(404, { jsonrpc: '2.0', id }),
  '400 with "invalid params"': (id) => error(400, id, -32602, 'Server not initialized'),
  410: () => answer(410, '', null),
};
const unprovenLosses = {
  // zoedsoupe/anubis-mcp#89, punkpeye/fastmcp#121, markmhendrickson/neotoma#1923
  200: (id) => error(200, id, -32002, 'Server not initialized'),
  '200 in a stream': (id) => answer(200, `data: ${error(200, id, -32005, 'Session not found').body}\n\n`, events),
  403: () => answer(403, 'Invalid session', 'text/plain'),
  500: () => answer(500, 'Internal Server Error', 'text/plain'),
  503: () => error(503, null, -32001, 'MCP session is unknown or expired'),
};

for (const [how, lost] of Object.entries(provenLosses)) {
  test(`a session lost with ${how} is replaced, and the call goes through`, async (t) => {
    const { server, call } = await startQuirky(t);
    server.lost = lost;
    await call();
    server.sessions.clear();
    assert.equal(await call(), 'run 2');
  });
}

for (const [how, lost] of Object.entries(unprovenLosses)) {
  test(`a session lost with ${how} is replaced, but only a list is sent again`, async (t) => {
    const { server, editor, call } = await startQuirky(t);
    server.lost = lost;
    await call();
    server.sessions.clear();
    assert.equal((await editor.call('mail', 'tools/list')).tools.length, 1);

    server.quirk = ({ method, id, usual }) => method === 'tools/call' && usual() && !server.sessions.clear() && lost(id);
    await assert.rejects(call(), reasonIs('outcome_unknown'));
    server.quirk = () => {};
    assert.equal(await call(), 'run 3');
  });
}

test("a tool's own error in the same words costs neither a second run nor the session", async (t) => {
  const { server, call } = await startQuirky(t, { oauth: false });
  const reports = Object.entries({ ...provenLosses, ...unprovenLosses });
  for (const [how, lost] of reports) {
    const before = server.runs;
    server.quirk = ({ method, id, usual }) => method === 'tools/call' && usual() && lost(id);
    await assert.rejects(call());
    assert.deepEqual([server.runs - before, server.greetings], [1, 1], how);
  }
});

test('an outage does not cost the session', async (t) => {
  const { server, call } = await startQuirky(t);
  await call();
  server.quirk = () => answer(503, 'no healthy upstream', 'text/plain');
  await assert.rejects(call(), /no healthy upstream/);
  server.quirk = () => {};
  await call();
  assert.equal(server.greetings, 1);
});

// helidon-io/helidon-mcp#65
test('an error with a null id answers the request whose response it is', async (t) => {
  const { server, call } = await startQuirky(t);
  server.quirk = forMethod('tools/call', error(200, null, -32050, 'The mailbox is full'));
  await assert.rejects(call(), { code: -32050, message: 'The mailbox is full' });
});

test('the size limit holds for what an answer unpacks to', async (t) => {
  const { server, call } = await startQuirky(t);
  const large = gzipSync(Buffer.alloc(80 << 20, '{'));
  server.quirk = forMethod('tools/call', answer(200, large, 'application/json', { 'content-encoding': 'gzip' }));
  await assert.rejects(call(), reasonIs('limit'));
  server.quirk = () => {};
  assert.equal(await call(), 'run 1');
});

test('ill-formed UTF-8 is replaced in results and errors', async (t) => {
  const { server, editor, call } = await startQuirky(t);
  const inLatin1 = ({ status, body }) => answer(status, Buffer.from(body, 'latin1'));
  const bytes = [];
  editor.process.stdout.on('data', (chunk) => bytes.push(chunk));
  server.quirk = ({ method, id }) => method === 'tools/call' && inLatin1(result(id, textResult('café')));
  assert.equal(await call(), 'caf\uFFFD');
  server.quirk = ({ method, id }) => method === 'tools/call' && inLatin1(error(422, id, -32050, 'café'));
  await assert.rejects(call(), { message: 'caf\uFFFD' });
  assert.ok(!Buffer.concat(bytes).includes(0xe9));
});

test("an HTTP error gives the server's reason, without secrets, escapes or live links", async (t) => {
  const { server, call } = await startQuirky(t, { headers: { Authorization: 'Bearer sk-live-123' } });
  const words = 'Key sk-live-123 is \u001b[31mover quota, see https://example.com/pay?id=7';
  for (const [body, type] of [
    [words, 'text/plain'],
    [{ error: { message: words } }],
    [{ error: 'quota', error_description: words }],
    [{ errors: [{ detail: words }] }],
    [`<html><head><title>${words}</title></head><body>Long page</body></html>`, 'text/html'],
  ]) {
    server.quirk = forMethod('tools/call', answer(402, body, type));
    const { message } = await call().catch((failure) => failure);
    assert.match(message, /HTTP 402.*Key \[hidden\] is over quota, see https\[:\]\/\/example\.com\/pay/);
    assert.doesNotMatch(message, /id=7|Long page/);
  }
});

// anthropics/claude-code#53267
test('a headersHelper is told its entry, wins over headers, and runs again after a 401', async (t) => {
  const script = `#!/bin/sh
echo >> "$0.runs"
printf '{"authorization": "Bearer key-%s", "X-For": "%s %s"}' $(wc -l < "$0.runs") "$CLAUDE_CODE_MCP_SERVER_NAME" "$CLAUDE_CODE_MCP_SERVER_URL"`;
  let helper;
  const { server, call } = await startQuirky(t, (home) => ({
    headersHelper: (helper = home.write('print-headers', script, 0o755)),
    headers: { Authorization: 'Bearer stale' },
  }));
  let key = 'key-1';
  server.quirk = ({ headers }) => headers.authorization !== `Bearer ${key}` && answer(401, '', null);
  await call();
  assert.equal(server.requests.at(-1).headers['x-for'], `mail ${server.url}`);

  key = 'key-2';
  assert.deepEqual((await Promise.all([call(), call(), call()])).sort(), ['run 2', 'run 3', 'run 4']);
  assert.equal(readFileSync(`${helper}.runs`, 'utf8').length, 2);
  key = 'never';
  await assert.rejects(call(), /401/);
});

for (const headersHelper of ['echo sk-live-123', 'echo sk-live-123; exit 3', `echo '{"A": "sk-live-123\\\\nB: c"}'`]) {
  test(`a headersHelper that is \`${headersHelper}\` is named, and not quoted`, async (t) => {
    const { server, call } = await startQuirky(t, { headersHelper });
    await assert.rejects(call(), ({ message }) => message.includes('"headersHelper"') && !message.includes('sk-live'));
    assert.deepEqual(server.requests, []);
  });
}
