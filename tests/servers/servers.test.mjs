// Each server is as npm publishes it. Its provider is a stand-in on loopback.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { startGuardedServer } from '../e2e/support/guarded-server.mjs';
import { followLink, redirectOf, textOf, until } from '../e2e/support/index.mjs';
import { approvalOf, googleClient, leaveTheNetwork, packageEntry, startBehindAgent, startProviderAs } from '../e2e/support/published-server.mjs';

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

const signedIn = (answer) => ({ authorization }) => authorization === 'Bearer granted' && answer;
const exchange = (more) => ({ body }) => body.includes('approved') && { ...token, refresh_token: 'r1', ...more };

const startGoogle = (t) =>
  startProviderAs(t, ['oauth2.googleapis.com', 'www.googleapis.com'], {
    '/token': exchange(),
    '/drive/v3/files': signedIn({ files: [{ id: 'f1', name: 'Meeting notes', mimeType: 'text/plain' }] }),
    '/calendar/v3/users/me/calendarList': signedIn({ items: [{ id: 'c1', summary: 'Team calendar' }] }),
  });

test('mcp-remote opens the browser during its handshake', async (t) => {
  const remote = await startGuardedServer(t);
  const user = await startBehindAgent(t, () => entry('mcp-remote', { bin: 'mcp-remote', args: [remote.entry.url] }));
  const result = user.call('echo', { text: 'hello' });
  await followLink((await consent(user, /\/authorize\?/)).url);
  assert.equal(textOf(await result), 'hello');
});

test('@dynatrace-oss/dynatrace-mcp-server opens the browser and logs the link', async (t) => {
  const trust = await startProviderAs(t, ['sso.dynatrace.com', 'abc12345.apps.dynatrace.com'], {
    '/sso/oauth2/token': exchange(),
    '/platform/management/v1/environment': signedIn({ environmentId: 'abc12345', createTime: '2026-01-01T00:00:00Z', type: 'CUSTOMER', state: 'ACTIVE' }),
  });
  const env = { ...trust, DT_ENVIRONMENT: 'https://abc12345.apps.dynatrace.com', DT_SSO_URL: 'https://sso.dynatrace.com', DT_MCP_DISABLE_TELEMETRY: 'true' };
  const user = await startBehindAgent(t, () => entry('@dynatrace-oss/dynatrace-mcp-server', { env }));
  const result = user.call('get_environment_info');
  await followLink(approvalOf((await consent(user, /\/authorize\?/)).url));
  assert.match(textOf(await result), /CUSTOMER/);
});

test('@softeria/ms-365-mcp-server answers with a device code', async (t) => {
  const page = 'https://microsoft.com/devicelogin';
  let isApproved = false;
  const jwt = (claims) => ['{"alg":"none"}', JSON.stringify(claims), ''].map((part) => Buffer.from(part).toString('base64url')).join('.');
  const env = await startProviderAs(t, ['login.microsoftonline.com', 'graph.microsoft.com'], {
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
    '/v1.0/me': signedIn({ displayName: 'Test User', userPrincipalName: 'user@example.com' }),
  });
  const user = await startBehindAgent(t, () => entry('@softeria/ms-365-mcp-server', { env }));

  assert.match(textOf(await user.call('login')), /asked the user/);
  assert.equal((await consent(user, /devicelogin$/)).deviceCode, 'QX7RT2LMA');
  isApproved = true;
  await until('the sign-in', async () => textOf(await user.call('verify-login')).includes('Test User'));
  assert.doesNotMatch(user.heard(), /QX7RT2LMA/);
});

test('@a-bonus/google-docs-mcp only logs its link', async (t) => {
  const env = { ...(await startGoogle(t)), GOOGLE_CLIENT_ID: googleClient.installed.client_id, GOOGLE_CLIENT_SECRET: googleClient.installed.client_secret };
  const user = await startBehindAgent(t, () => entry('@a-bonus/google-docs-mcp', { env }));
  const result = user.call('listDocuments');
  await followLink(approvalOf((await consent(user, /^https:\/\/accounts\.google\.com\/.*client_id=c1\.apps/)).url));
  assert.match(textOf(await result), /Meeting notes/);
});

test('@piotr-agier/google-drive-mcp opens the browser at the first call', async (t) => {
  const trust = await startGoogle(t);
  const user = await startBehindAgent(t, (home) =>
    entry('@piotr-agier/google-drive-mcp', { env: { ...trust, GOOGLE_DRIVE_OAUTH_CREDENTIALS: home.write('client.json', googleClient) } }),
  );
  const result = user.call('search', { query: 'notes' });
  await followLink(approvalOf((await consent(user, /^https:\/\/accounts\.google\.com\//)).url));
  assert.match(textOf(await result), /Meeting notes/);
});

test('@cocal/google-calendar-mcp answers with a link', async (t) => {
  const trust = await startGoogle(t);
  const user = await startBehindAgent(t, (home) =>
    packageEntry(join(import.meta.dirname, '..'), '@cocal/google-calendar-mcp', { env: { ...trust, GOOGLE_OAUTH_CREDENTIALS: home.write('client.json', googleClient) } }),
  );
  assert.match(textOf(await user.call('manage-accounts', { action: 'add', account_id: 'work' })), /asked the user/);
  await followLink(approvalOf((await consent(user, /^https:\/\/accounts\.google\.com\//)).url));
  assert.match(textOf(await user.call('list-calendars')), /Team calendar/);
});

test('@r-huijts/strava-mcp-server opens a page of its own', async (t) => {
  const env = await startProviderAs(t, ['www.strava.com'], {
    '/oauth/token': exchange({ expires_at: 4e9, athlete: { firstname: 'Test', lastname: 'User' } }),
  });
  const user = await startBehindAgent(t, () => entry('@r-huijts/strava-mcp-server', { env }));
  const result = user.call('connect-strava');
  const { url } = await consent(user, /^http:\/\/localhost:\d+\//);
  await fetch(new URL('/setup', url), { method: 'POST', body: new URLSearchParams({ clientId: '1', clientSecret: 'not-a-secret' }), redirect: 'manual' });
  await followLink(approvalOf(await redirectOf(new URL('/auth', url))));
  assert.match(textOf(await result), /Test User/);
});
