// When an entry signs in, and when it does not.
import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';

import { createHome, followLink, listenOnLoopback, startEditor } from './support/index.mjs';
import { echo, setUpSignIn } from './support/sign-in.mjs';

const control = (editor, action) => editor.request('interlude/control', { server: 'docs', action });

/** A server that wants a token only for `guarded` methods. `provider` is from guarded-server.mjs. */
async function startPartlyOpenServer(t, guarded, provider) {
  const origin = await listenOnLoopback(t, async (request, response) => {
    const reply = (body) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
    if (request.url.includes('protected-resource')) return reply({ resource: origin, authorization_servers: [provider?.issuer] });
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method } = JSON.parse(await text(request));
    if (guarded.includes(method) && !provider?.live.has(request.headers.authorization?.slice('Bearer '.length))) {
      return response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
    }
    if (id === undefined) return response.writeHead(202).end();
    const hello = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'docs', version: '1' } };
    const result = { initialize: hello, 'tools/list': { tools: [] }, 'tools/call': { content: [{ type: 'text', text: 'hello' }] } }[method];
    reply({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'Unknown method' } }) });
  });
  return { url: `${origin}/mcp` };
}

// hermes-agent#89412 (Gmail), github/app#630 (BigQuery)
test('signing in on purpose works where only tool calls need a token', async (t) => {
  const { home, server, openWindow } = await setUpSignIn(t);
  home.writeConfig({ docs: await startPartlyOpenServer(t, ['tools/call'], server) });
  const editor = await openWindow();
  const signingIn = control(editor, 'signIn');
  await followLink((await editor.prompt()).link.url);
  await signingIn;
  assert.equal((await home.run(['call', 'docs', 'echo', '{}'])).stdout, 'hello\n');
});

test('a 401 for the probe alone asks for no sign-in', async (t) => {
  const home = createHome(t);
  home.writeConfig({ docs: await startPartlyOpenServer(t, ['server/discover']) });
  assert.equal(await echo(await startEditor(home, { adapter: {} })), 'hello');
});

// claude-code#69758, typescript-sdk#2208
for (const Authorization of ['${TOKEN:-}', 'Bearer ${TOKEN:-}']) {
  test(`the header "${Authorization}", filled in to nothing, does not stop a sign-in`, async (t) => {
    const { openWindow, signIn } = await setUpSignIn(t, { entry: { headers: { Authorization } } });
    assert.equal(await signIn(await openWindow()), 'hello');
  });
}

test('"oauth": false neither signs in nor sends a stored token', async (t) => {
  const { home, server, openWindow, signIn } = await setUpSignIn(t);
  await signIn(await openWindow());
  home.writeConfig({ docs: { ...server.entry, oauth: false } });
  const editor = await openWindow();
  await assert.rejects(echo(editor), /HTTP 401/);
  await assert.rejects(control(editor, 'signIn'), /switches `oauth` off/);
  assert.equal(editor.promptCount(), 0);
});
