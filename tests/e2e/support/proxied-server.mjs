// A server and its providers under any plain-http names. The backend reaches them through
// $http_proxy, which is this mock on loopback, so their URLs are the same in every run.
import { text } from 'node:stream/consumers';

import { listenOnLoopback } from './listen.mjs';

export const docsUrl = 'http://docs.test/mcp';

/** Gives the mock's state. The server at `docsUrl` names `issuer` as its provider. */
export async function startProxiedServer(t, home) {
  const mock = { issuer: 'http://login.test', requests: [], accessToken: 'access-1', grants: 0 };
  const answers = {
    '/.well-known/oauth-protected-resource/mcp': () => [200, { resource: docsUrl, authorization_servers: [mock.issuer] }],
    '/.well-known/oauth-authorization-server': ({ origin }) => [200, {
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      revocation_endpoint: `${origin}/revoke`,
      code_challenge_methods_supported: ['S256'],
    }],
    '/register': () => [201, { client_id: 'registered', client_secret: 'registered-secret' }],
    '/revoke': () => [200, {}],
    '/token'() {
      mock.accessToken = `access-${++mock.grants}`;
      return [200, { access_token: mock.accessToken, refresh_token: `refresh-${mock.grants}`, token_type: 'Bearer' }];
    },
    '/mcp'({ authorization, body }) {
      if (authorization !== `Bearer ${mock.accessToken}`) return [401, {}];
      if (!body) return [405, {}];
      const { id, method, params } = JSON.parse(body);
      const result = {
        initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'docs', version: '1' } },
        'tools/call': { content: [{ type: 'text', text: params?.arguments?.text }] },
      }[method];
      return id === undefined ? [202, {}] : [200, { jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'No' } }) }];
    },
  };
  home.env.http_proxy = await listenOnLoopback(t, async (request, response) => {
    const { origin, pathname } = new URL(request.url);
    const heard = { origin, pathname, authorization: request.headers.authorization, body: await text(request) };
    mock.requests.push(heard);
    const [status, answer] = answers[pathname]?.(heard) ?? [404, {}];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  });
  return mock;
}

/** Ends the editor's next sign-in as a browser would, without opening its link. */
export async function approveNext(editor) {
  const query = new URL((await editor.interaction('asking')).link.url).searchParams;
  const redirect = new URL(query.get('redirect_uri'));
  redirect.search = new URLSearchParams({ code: 'code', state: query.get('state') });
  await (await fetch(redirect)).arrayBuffer();
}
