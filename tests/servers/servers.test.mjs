// Each server is as npm publishes it. docs/servers.md says how far each is run.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { startGuardedServer } from '../e2e/support/guarded-server.mjs';
import { followLink, textOf, until } from '../e2e/support/index.mjs';
import { googleClient, leaveTheNetwork, packageEntry, startBehindAgent, startProvider } from '../e2e/support/published-server.mjs';

leaveTheNetwork();
const entry = (name, options) => packageEntry(import.meta.dirname, name, options);
const token = { access_token: 'granted', token_type: 'Bearer', expires_in: 3600 };

/** Sees that nothing opens before the yes, and that the agent has not heard the link. Gives that link. */
async function consent({ home, editor, heard }, expected) {
  const prompt = await editor.interaction('asking');
  assert.match(prompt.link.url, expected);
  assert.deepEqual(home.opened(), []);
  await editor.answer(prompt, 'open');
  assert.equal(await home.nextOpened(), prompt.link.url);
  assert.ok(!heard().includes(prompt.link.url));
  return prompt.link;
}

/** For a provider that has no stand-in: the call stays in flight until the test ends. */
const leaveWaiting = (call) => void call.catch(() => {});

test('mcp-remote opens the browser during its handshake', async (t) => {
  const remote = await startGuardedServer(t);
  const user = await startBehindAgent(t, () => entry('mcp-remote', { bin: 'mcp-remote', args: [remote.entry.url] }));
  const result = user.call('echo', { text: 'hello' });
  await followLink((await consent(user, /\/authorize\?/)).url);
  assert.equal(textOf(await result), 'hello');
});

test('@dynatrace-oss/dynatrace-mcp-server opens the browser and logs the link', async (t) => {
  const sso = await startProvider(t, {});
  const env = { DT_ENVIRONMENT: 'https://abc12345.apps.dynatrace.com', DT_SSO_URL: sso, DT_MCP_DISABLE_TELEMETRY: 'true' };
  const user = await startBehindAgent(t, () => entry('@dynatrace-oss/dynatrace-mcp-server', { env }));
  leaveWaiting(user.call('get_environment_info'));
  await consent(user, /\/authorize\?/);
});

test('@softeria/ms-365-mcp-server answers with a device code', async (t) => {
  const page = 'https://microsoft.com/devicelogin';
  let isApproved = false;
  const jwt = (claims) => ['{"alg":"none"}', JSON.stringify(claims), ''].map((part) => Buffer.from(part).toString('base64url')).join('.');
  const origin = await startProvider(t, {
    '/common/oauth2/v2.0/devicecode': () => ({
      device_code: 'd1',
      user_code: 'QX7RT2LMA',
      verification_uri: page,
      expires_in: 900,
      interval: 1,
      message: `To sign in, use a web browser to open the page ${page} and enter the code QX7RT2LMA to authenticate.`,
    }),
    '/common/oauth2/v2.0/token': ({ body }) =>
      isApproved
        ? {
            ...token,
            scope: new URLSearchParams(body).get('scope'),
            id_token: jwt({ oid: 'u1', tid: 't1', preferred_username: 'user@example.com' }),
            client_info: Buffer.from('{"uid":"u1","utid":"t1"}').toString('base64url'),
          }
        : { error: 'authorization_pending' },
    '/v1.0/me': ({ authorization }) => authorization === 'Bearer granted' && { displayName: 'Test User', userPrincipalName: 'user@example.com' },
  });
  const env = { NODE_OPTIONS: `--import=${import.meta.resolve('./loopback-microsoft.mjs')}`, MICROSOFT_ORIGIN: origin };
  const user = await startBehindAgent(t, () => entry('@softeria/ms-365-mcp-server', { env }));

  assert.match(textOf(await user.call('login')), /asked the user/);
  assert.equal((await consent(user, /devicelogin$/)).deviceCode, 'QX7RT2LMA');
  isApproved = true;
  await until('the sign-in', async () => textOf(await user.call('verify-login')).includes('Test User'));
  assert.doesNotMatch(user.heard(), /QX7RT2LMA/);
});

test('@a-bonus/google-docs-mcp only logs its link', async (t) => {
  const env = { GOOGLE_CLIENT_ID: googleClient.installed.client_id, GOOGLE_CLIENT_SECRET: googleClient.installed.client_secret };
  const user = await startBehindAgent(t, () => entry('@a-bonus/google-docs-mcp', { env }));
  leaveWaiting(user.call('listDocuments'));
  await consent(user, /^https:\/\/accounts\.google\.com\/.*client_id=c1\.apps/);
});

test('@piotr-agier/google-drive-mcp opens the browser at the first call', async (t) => {
  const user = await startBehindAgent(t, (home) =>
    entry('@piotr-agier/google-drive-mcp', { env: { GOOGLE_DRIVE_OAUTH_CREDENTIALS: home.write('client.json', googleClient) } }),
  );
  leaveWaiting(user.call('search', { query: 'notes' }));
  await consent(user, /^https:\/\/accounts\.google\.com\//);
});

test('@r-huijts/strava-mcp-server opens a page of its own', async (t) => {
  const user = await startBehindAgent(t, () => entry('@r-huijts/strava-mcp-server'));
  leaveWaiting(user.call('connect-strava'));
  await consent(user, /^http:\/\/localhost:\d+\//);
});
