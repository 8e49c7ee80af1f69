// Signing in through the real binary, to a provider and servers on the official SDKs.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { followLink, listenOnLoopback, Peer, redirectOf, startEditor, textOf, until } from './support/index.mjs';
import { echo, setUpSignIn } from './support/sign-in.mjs';

const control = (editor, action) => editor.request('interlude/control', { server: 'docs', action });
const signInState = async (editor) => (await editor.request('interlude/servers')).servers[0].signIn;

for (const [sdk, transport] of [[1, 'http'], [1, 'sse'], [2, 'http']]) {
  test(`fifty calls at once cost one tab (SDK ${sdk}, ${transport})`, async (t) => {
    const { home, server } = await setUpSignIn(t, { sdk, transport });
    const editor = await startEditor(home);
    const texts = Array.from({ length: 50 }, (_, index) => `call ${index}`);

    // First the handshake is refused, and then, with the session up, each of the calls.
    for (const tabs of [1, 2]) {
      const calls = Promise.all(texts.map((text) => echo(editor, text)));
      assert.match(await editor.choose('Open'), /"docs" asks you to sign in/);
      await followLink(await home.nextOpened());
      assert.deepEqual(await calls, texts);
      assert.equal(home.opened().length, tabs);
      server.live.clear();
    }
    await editor.close();
    const said = editor.stderr + editor.received.map(({ raw }) => raw).join();
    assert.deepEqual(server.issued.filter((token) => said.includes(token)), []);
  });
}

test('four backends at expiry cost one refresh', async (t) => {
  const { home, server, openWindow, signIn } = await setUpSignIn(t);
  const windows = await Promise.all(Array.from({ length: 4 }, openWindow));
  // The provider answers only once every window has taken up its call.
  server.beforeRefresh = () => Promise.all(windows.map(signInState));
  const callFromAll = async () => assert.deepEqual(await Promise.all(windows.map((each) => echo(each))), Array(4).fill('hello'));

  server.lifetimes = [2];
  await signIn(windows[0]);
  const expiry = Date.now() + 2000;
  await until('the token to expire', () => Date.now() > expiry);
  await callFromAll();
  assert.equal(server.refreshes, 1);

  server.expireAccessTokens();
  await callFromAll();
  assert.equal(server.refreshes, 2);
  assert.equal(home.opened().length, 1);
});

test('where the browser cannot reach the listener, the user pastes the address', async (t) => {
  const { openWindow } = await setUpSignIn(t);
  const editor = await openWindow();
  const call = echo(editor);
  const prompt = await editor.prompt();
  await editor.answer(prompt, 'copy');
  const address = await redirectOf(prompt.link.url);

  await assert.rejects(editor.answer(prompt, 'paste', { address: address.replace('state=', 'state=x') }), /not the address/);
  await editor.answer(prompt, 'paste', { address });
  assert.equal(await call, 'hello');
});

test('the listener ignores stray requests, and lives only during the sign-in', async (t) => {
  const { openWindow } = await setUpSignIn(t);
  const editor = await openWindow();
  const call = echo(editor);
  const address = await redirectOf((await editor.prompt()).link.url);

  assert.equal((await fetch(new URL('/favicon.ico', address))).status, 404);
  assert.equal((await fetch(new URL('/callback?state=wrong&error=access_denied', address))).status, 400);
  assert.match(await (await fetch(address)).text(), /You can close this tab/);
  assert.equal(await call, 'hello');
  await assert.rejects(fetch(address));
});

test('a fixed port that is taken names its setting', async (t) => {
  const redirectPort = Number(new URL(await listenOnLoopback(t, () => {})).port);
  const { openWindow } = await setUpSignIn(t, { entry: { oauth: { redirectPort } } });
  await assert.rejects(echo(await openWindow()), /oauth\.redirectPort/);
});

test('a server that refuses every token costs one tab', async (t) => {
  const { home, server, openWindow, signIn } = await setUpSignIn(t);
  server.live.has = () => false;
  const editor = await openWindow();
  await assert.rejects(signIn(editor), /refuses the token/);
  await assert.rejects(echo(editor), /refuses the token/);
  assert.equal(home.opened().length, 1);
});

test("an agent's call signs in through the editor, and the agent sees none of it", async (t) => {
  const { home, server, openWindow } = await setUpSignIn(t);
  const editor = await openWindow();
  const child = home.spawn(['mcp']);
  const agent = new Peer().connect(child.stdout, child.stdin);
  await agent.request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'robot', version: '1' } });
  agent.notify('notifications/initialized');

  const call = agent.request('tools/call', { name: 'docs__echo', arguments: { text: 'hello' } });
  const prompt = await editor.prompt();
  assert.deepEqual(prompt.callers, [`robot (in ${home.workspace})`]);
  await followLink(prompt.link.url);
  assert.equal(textOf(await call), 'hello');
  const heard = agent.received.map(({ raw }) => raw).join();
  assert.deepEqual([...server.issued, 'code_challenge'].filter((secret) => heard.includes(secret)), []);
});

test('an outage during a refresh signs nobody out', async (t) => {
  const { home, server, openWindow, signIn } = await setUpSignIn(t);
  const editor = await openWindow();
  await signIn(editor);

  server.expireAccessTokens();
  server.beforeRefresh = () => Promise.reject(new Error('the database is down'));
  await assert.rejects(echo(editor), /Cannot refresh the sign-in to "docs"/);
  server.beforeRefresh = () => {};
  assert.equal(await echo(editor), 'hello');
  assert.equal(home.opened().length, 1);
});

test('the editor signs in and out on request', async (t) => {
  const { home, server, openWindow } = await setUpSignIn(t);
  const editor = await openWindow();
  const signingIn = control(editor, 'signIn');
  await editor.answer(await editor.prompt(), 'open');
  assert.equal(await signInState(editor), 'signingIn');
  await followLink(await home.nextOpened());
  await signingIn;
  assert.equal(await signInState(editor), 'signedIn');

  await control(editor, 'signOut');
  assert.equal(await signInState(editor), 'signedOut');
  assert.equal(server.live.size, 0);
});

test('the command line shares the sign-in, and logout revokes it for every window', async (t) => {
  const { home, server, openWindow, signIn, storeFile } = await setUpSignIn(t);
  const editor = await openWindow();
  await signIn(editor);
  assert.match((await home.run(['call', 'docs', 'echo', '{"text": "from a script"}'])).stdout, /from a script/);

  const { status, stderr } = await home.run(['logout', 'docs']);
  assert.equal(status, 0, stderr);
  assert.deepEqual(server.revoked, server.issued.toReversed());
  assert.equal(storeFile(), undefined);
  await until('the editor to notice', async () => (await signInState(editor)) === 'signedOut');
  const { servers } = await editor.request('interlude/servers');
  assert.equal(servers[0].state, 'stopped', "the session was the last account's");
  assert.equal(await signIn(editor), 'hello');
});
