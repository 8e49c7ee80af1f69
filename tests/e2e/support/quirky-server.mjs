// A Streamable HTTP server with sessions and one tool, which is correct until a test gives it a quirk:
//
//   const { server, call } = await startQuirky(t);
//   server.quirk = ({ method, usual }) => method === 'tools/call' && { ...usual(), status: 201 };
import { text } from 'node:stream/consumers';

import { startEditor } from './editor.mjs';
import { createHome } from './home.mjs';
import { listenOnLoopback } from './listen.mjs';
import { textOf, textResult } from './peer.mjs';

export const answer = (status, body, type = 'application/json', headers = {}) => ({
  status,
  headers: { ...(type && { 'content-type': type }), ...headers },
  body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
});
export const result = (id, value) => answer(200, { jsonrpc: '2.0', id, result: value });
export const error = (status, id, code, message) => answer(status, { jsonrpc: '2.0', id, error: { code, message } });

function usualAnswer(server, { verb, headers, id, method, params }) {
  if (verb !== 'POST') return answer(405, '');
  if (method === 'initialize') {
    const session = `session-${++server.greetings}`;
    server.sessions.add(session);
    server.hello = params;
    const greeting = result(id, { protocolVersion: server.revision ?? params.protocolVersion, capabilities: server.capabilities });
    return { ...greeting, headers: { ...greeting.headers, 'mcp-session-id': session } };
  }
  if (!headers['mcp-session-id']) return error(400, null, -32000, 'No session id');
  if (!server.sessions.has(headers['mcp-session-id'])) return server.lost(id);
  if (id === undefined || !method) return answer(202, '', null);
  const handler = server.handlers[method];
  return handler ? result(id, handler(params)) : error(200, id, -32601, 'Method not found');
}

/**
 * A quirk gets `{ verb, path, headers, id, method, params, usual, response }`. It gives an answer,
 * nothing for the usual one, or `true` if it has taken the response over.
 */
export async function startQuirkyServer(t) {
  const server = { sessions: new Set(), greetings: 0, runs: 0, requests: [], capabilities: { tools: {} }, quirk() {} };
  server.lost = () => error(404, null, -32001, 'Session not found');
  server.handlers = {
    ping: () => ({}),
    'tools/list': () => ({ tools: [{ name: 'send', inputSchema: { type: 'object' } }] }),
    'tools/call': () => textResult(`run ${++server.runs}`),
  };
  const origin = await listenOnLoopback(t, async (incoming, response) => {
    const body = await text(incoming).catch(() => '');
    const request = { verb: incoming.method, path: incoming.url, headers: incoming.headers, ...JSON.parse(body || '{}') };
    server.requests.push(request);
    let kept;
    const usual = () => (kept ??= usualAnswer(server, request));
    const given = server.quirk({ ...request, usual, response }) || usual();
    if (given !== true) response.writeHead(given.status, given.headers).end(given.body);
  });
  return Object.assign(server, { url: `${origin}/mcp` });
}

/** That server as the entry "mail", an editor on it, and `call()`, which gives its tool's text. */
export async function startQuirky(t, entry) {
  const home = createHome(t);
  const server = await startQuirkyServer(t);
  home.writeConfig({ mail: { url: server.url, ...(typeof entry === 'function' ? entry(home) : entry) } });
  const editor = await startEditor(home, { adapter: { forms: true } });
  return { home, server, editor, call: async () => textOf(await editor.callTool('mail', 'send')) };
}
