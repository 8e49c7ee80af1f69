// Two servers from npm that never ask through the protocol. tests/servers/run has more.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { followLink, textOf } from './support/index.mjs';
import { googleClient, leaveTheNetwork, packageEntry, startBehindAgent, startProvider } from './support/published-server.mjs';

leaveTheNetwork();
const tests = join(import.meta.dirname, '..');

test("an agent's call to @zereight/mcp-gitlab prompts in the editor, opens after the yes, and returns", async (t) => {
  const gitlab = await startProvider(t, {
    '/oauth/token': ({ body }) => body.includes('approved') && { access_token: 'granted', token_type: 'Bearer', expires_in: 7200, scope: 'api' },
    '/api/v4/namespaces': ({ authorization }) =>
      authorization === 'Bearer granted' && [
        { id: 7, name: 'Platform', path: 'platform', kind: 'group', full_path: 'platform', parent_id: null, avatar_url: null, web_url: 'http://localhost/platform' },
      ],
  });
  const env = { GITLAB_USE_OAUTH: 'true', GITLAB_OAUTH_CLIENT_ID: 'client-of-the-test', GITLAB_API_URL: `${gitlab}/api/v4`, GITLAB_TOOLSETS: 'projects' };
  const { home, editor, call, heard } = await startBehindAgent(t, () => packageEntry(tests, '@zereight/mcp-gitlab', { env }));

  const result = call('list_namespaces');
  const prompt = await editor.interaction('asking');
  assert.ok(prompt.link.url.startsWith(`${gitlab}/oauth/authorize?`), prompt.link.url);
  await sleep(1500); // The server logs the link too, which must not become a second question.
  assert.deepEqual(home.opened(), []);

  await editor.answer(prompt, 'open');
  await followLink(await home.nextOpened());
  assert.equal(JSON.parse(textOf(await result))[0].name, 'Platform');
  assert.deepEqual(home.opened(), [prompt.link.url]);
  const questions = editor.received.filter(({ method }) => method === 'interlude/interaction').map(({ params }) => params.id);
  assert.deepEqual([...new Set(questions)], [prompt.id]);
  assert.doesNotMatch(heard(), /oauth\/authorize/);
});

test('the link of @cocal/google-calendar-mcp goes to the person, and not to the agent', async (t) => {
  const { home, editor, call, heard } = await startBehindAgent(t, (home) =>
    packageEntry(tests, '@cocal/google-calendar-mcp', { env: { GOOGLE_OAUTH_CREDENTIALS: home.write('client.json', googleClient) } }),
  );

  const answer = JSON.parse(textOf(await call('manage-accounts', { action: 'add', account_id: 'work' })));
  assert.equal(answer.status, 'awaiting_authentication');
  assert.match(answer.auth_url, /asked the user/);
  assert.doesNotMatch(heard(), /accounts\.google\.com|client_id/);

  const prompt = await editor.interaction('asking');
  assert.deepEqual(home.opened(), []);
  await editor.answer(prompt, 'open');
  const opened = new URL(await home.nextOpened());
  assert.equal(opened.host, 'accounts.google.com');
  assert.equal(opened.searchParams.get('client_id'), googleClient.installed.client_id);
});
