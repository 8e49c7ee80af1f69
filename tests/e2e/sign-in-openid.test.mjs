// A provider that we did not write, and its real pages in a real browser.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { launchChromium } from './support/chromium.mjs';
import { createHome, startEditor } from './support/index.mjs';
import { application, startOpenIdProvider } from './support/openid-provider.mjs';
import { echo } from './support/sign-in.mjs';
import { startTerminal } from './support/terminal.mjs';

const browser = await launchChromium();
after(() => browser.close());
const call = ['call', 'docs', 'echo', '{"text":"hi"}'];

async function setUp(t, oauth) {
  const home = createHome(t);
  const provider = await startOpenIdProvider(t);
  home.writeConfig({ docs: { ...provider.entry, oauth } });
  const page = await browser.newPage();
  // Its pages import a web font.
  await page.route(({ hostname }) => !['127.0.0.1', 'localhost'].includes(hostname), (route) => route.abort());
  return { home, provider, page };
}

async function logIn(page) {
  await page.fill('[name=login]', 'user');
  await page.fill('[name=password]', 'any');
  await page.click('text=Sign-in >> nth=-1');
}

test('a sign-in that brings no refresh token is followed by one that does', async (t) => {
  const { home, provider, page } = await setUp(t, { redirectUri: 'http://localhost/signed-in' });
  const editor = await startEditor(home, { adapter: {} });
  async function signIn(firstSteps) {
    const answer = echo(editor);
    await editor.answer(await editor.prompt(), 'open');
    const link = await home.nextOpened();
    await page.goto(link);
    await firstSteps?.(page);
    await page.click('button:text("Continue")');
    await page.waitForSelector('text=You can close this tab');
    assert.equal(await answer, 'hello');
    await provider.expireAccessTokens();
    return new URL(link).searchParams.get('prompt');
  }

  assert.equal(await signIn(logIn), null);
  assert.equal(await signIn(), 'consent');
  assert.equal(await echo(editor), 'hello');
  await provider.expireAccessTokens();
  assert.equal((await home.run(call)).stdout, 'hi\n');
  assert.deepEqual(provider.grants, ['authorization_code', 'authorization_code', 'refresh_token', 'refresh_token']);
  assert.equal((await home.run(['logout', 'docs'])).status, 0);
});

test('over SSH, the user enters a code in a browser elsewhere', async (t) => {
  const { home, provider, page } = await setUp(t);
  const terminal = await startTerminal(t, home);
  await terminal.run('env -u BROWSER SSH_TTY=/dev/pts/9 interlude login docs');
  const prompt = await terminal.shows(/Code +\S+/);

  await page.goto(/Link +(\S+)/.exec(prompt)[1]);
  await page.waitForSelector(`code:text("${/Code +(\S+)/.exec(prompt)[1]}")`);
  await page.click('button:text("Continue")');
  await logIn(page);
  await page.click('button:text("Continue")');
  assert.equal(await terminal.status(), 0);

  await provider.expireAccessTokens();
  assert.equal((await home.run(call)).stdout, 'hi\n');
  assert.deepEqual(provider.grants, ['device_code', 'refresh_token']);
});

test('a script signs in with client credentials, and nobody is asked', async (t) => {
  const { home, provider } = await setUp(t, { ...application, clientSecret: '${env:SECRET}', grantType: 'client_credentials' });
  const run = (SECRET = application.clientSecret) => home.run(call, { env: { SECRET } });
  assert.match((await run('wrong')).stderr, /invalid_client.*oauth\.clientSecret/s);
  assert.equal((await run()).stdout, 'hi\n');
  assert.equal((await run()).stdout, 'hi\n');
  await provider.expireAccessTokens();
  assert.equal((await run()).stdout, 'hi\n');
  assert.deepEqual([provider.grants, home.opened()], [['client_credentials', 'client_credentials'], []]);
});
