// oidc-provider, a certified OpenID provider, with its own login, consent and device pages. It guards
// an MCP server on the official SDK, which has the tools of sdk-server.mjs.
import Provider from 'oidc-provider';

import { listenOnLoopback } from './listen.mjs';
import { startSdkServer } from './sdk-server.mjs';

export const application = { clientId: 'nightly-build', clientSecret: 'a secret: with+odd%characters' };

/** Gives the server's config `entry`, and `grants`: the type of each grant that gave a token. */
export async function startOpenIdProvider(t) {
  // It remarks on each of its defaults that is not meant for production.
  for (const level of ['info', 'warn']) t.mock.method(console, level, () => {});
  const issuer = await listenOnLoopback(t, (request, response) => handle(request, response));
  const provider = new Provider(issuer, {
    clients: [
      { client_id: application.clientId, client_secret: application.clientSecret, grant_types: ['client_credentials'], response_types: [] },
    ],
    scopes: ['openid', 'offline_access', 'mail'],
    features: {
      clientCredentials: { enabled: true },
      deviceFlow: { enabled: true },
      registration: { enabled: true },
      revocation: { enabled: true },
      resourceIndicators: { getResourceServerInfo: (_, audience) => ({ scope: 'mail', audience, accessTokenFormat: 'opaque' }) },
    },
  });
  const handle = provider.callback();

  const grants = [];
  provider.on('grant.success', ({ oidc }) => grants.push(oidc.params.grant_type.split(':').at(-1)));
  const sent = new Set();
  const find = async (token) => (await provider.AccessToken.find(token)) ?? provider.ClientCredentials.find(token);

  const { entry } = await startSdkServer(t, {
    transport: 'http',
    guard: (serve) => async (request, response) => {
      if (request.url.startsWith('/.well-known/')) {
        return response.end(JSON.stringify({ resource: entry.url, authorization_servers: [issuer], scopes_supported: ['mail'] }));
      }
      const token = await find(request.headers.authorization?.replace('Bearer ', ''));
      if (token?.aud !== entry.url || !token.scopes.has('mail')) return response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
      sent.add(token);
      serve(request, response);
    },
  });
  return { entry, grants, expireAccessTokens: () => Promise.all([...sent].map((token) => token.destroy())) };
}
