// One account among several real processes, which are stopped, killed and edited under.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, rmSync, watch } from 'node:fs';
import { test } from 'node:test';

import { followLink, listenOnLoopback, until } from './support/index.mjs';
import { echo, setUpSignIn } from './support/sign-in.mjs';

const serverOf = async (editor) => (await editor.request('interlude/servers')).servers[0];
const wasAsked = (editor) => editor.promptCount() > 0;

/** The first window is asked, and the others' calls wait for it. */
async function setUpWaiting(t, count, options) {
  const setting = await setUpSignIn(t, options);
  const [holder, ...waiters] = await Promise.all(Array.from({ length: count + 1 }, setting.openWindow));
  const first = echo(holder).catch((error) => error.message);
  const prompt = await holder.prompt();
  const calls = waiters.map((each) => echo(each).catch((error) => error.message));
  await until('the others to wait', () => waiters.every(({ stderr }) => stderr.includes('Another Interlude is asking')));
  return { ...setting, holder, waiters, first, prompt, calls };
}

test('four windows cost one prompt, and all go on', async (t) => {
  const { server, waiters, first, prompt, calls } = await setUpWaiting(t, 3);
  await followLink(prompt.link.url);
  assert.deepEqual(await Promise.all([first, ...calls]), Array(4).fill('hello'));
  assert.deepEqual([server.signIns, waiters.some(wasAsked)], [1, false]);
});

test('one no answers every window that waits', async (t) => {
  const { holder, waiters, prompt, calls, signIn } = await setUpWaiting(t, 2);
  await holder.answer(prompt, 'decline');
  for (const message of await Promise.all(calls)) assert.match(message, /declined/);
  assert.ok(!waiters.some(wasAsked));
  assert.equal(await signIn(waiters[0]), 'hello');
});

for (const signal of ['SIGKILL', 'SIGSTOP']) {
  test(`after ${signal} for the window that asks, one other asks`, async (t) => {
    const { holder, waiters, first, calls } = await setUpWaiting(t, 2);
    holder.process.kill(signal);
    const next = await until('another to ask', () => waiters.find(wasAsked));
    await followLink((await next.prompt()).link.url);
    assert.deepEqual(await Promise.all(calls), ['hello', 'hello']);
    assert.equal(waiters.filter(wasAsked).length, 1);
    if (signal === 'SIGKILL') return;
    holder.process.kill('SIGCONT');
    assert.equal(await first, 'hello');
  });
}

test('signing in on purpose takes over an unanswered prompt, and its fixed port', async (t) => {
  const closers = [];
  const redirectPort = Number(new URL(await listenOnLoopback({ after: (close) => closers.push(close) }, () => {})).port);
  closers[0]();
  const { holder, waiters, first, calls, openWindow } = await setUpWaiting(t, 1, { entry: { oauth: { redirectPort } } });
  const person = await openWindow();
  const signingIn = person.request('interlude/control', { server: 'docs', action: 'signIn' });
  await holder.interaction('withdrawn');
  await followLink((await person.prompt()).link.url);
  await signingIn;
  assert.deepEqual(await Promise.all([first, ...calls]), ['hello', 'hello']);
  assert.ok(!wasAsked(waiters[0]));
});

test("a script and doctor do not wait for another window's prompt", async (t) => {
  const { home } = await setUpWaiting(t, 0);
  assert.match((await home.run(['call', 'docs', 'echo', '{}'])).stderr, /interlude login docs/);
  assert.match((await home.run(['doctor'])).stdout, /not signed in/);
});

const drops = {
  'editing the entry': ({ home, server }) => home.writeConfig({ docs: { ...server.entry, headers: { 'X-Team': 'blue' } } }),
  'stopping the server': (_, editor) => editor.request('interlude/control', { server: 'docs', action: 'stop' }),
};
for (const [name, drop] of Object.entries(drops)) {
  test(`${name} during a refresh signs nobody out`, async (t) => {
    const setting = await setUpSignIn(t);
    const { server, storeFile } = setting;
    const editor = await setting.openWindow();
    await setting.signIn(editor);
    server.expireAccessTokens();
    const cutOff = assert.rejects(echo(editor), /stopped/);
    server.beforeRefresh = () => Promise.all([drop(setting, editor), cutOff]);
    await cutOff;

    await until('the new tokens to be stored', () => server.issued.length === 4 && readFileSync(storeFile(), 'utf8').includes(server.issued[3]));
    assert.equal(await echo(editor), 'hello');
    assert.equal(server.refreshes, 1);
  });
}

test('a refresh token whose successor could not be saved is not sent again', async (t) => {
  const { home, server, openWindow, signIn } = await setUpSignIn(t);
  const first = await openWindow();
  await signIn(first);
  const limitFiles = (bytes) => home.run([`--pid=${first.process.pid}`, `--fsize=${bytes}:`], { command: 'prlimit' });
  await limitFiles(0);
  server.expireAccessTokens();
  assert.equal(await echo(first), 'hello');

  const second = await openWindow();
  const call = echo(second);
  const prompt = await second.prompt();
  assert.equal(server.refreshes, 1);
  assert.match(prompt.message, /could not save the new tokens/);
  await limitFiles('unlimited');
  assert.equal(await call, 'hello');
});

test('a window that was stopped through a sign-out and a sign-in ends its session', async (t) => {
  const { home, openWindow, signIn } = await setUpSignIn(t);
  const editor = await openWindow();
  await signIn(editor);
  editor.process.kill('SIGSTOP');
  await home.run(['logout', 'docs']);
  await signIn(await openWindow());
  editor.process.kill('SIGCONT');
  await until('the session to end', async () => (await serverOf(editor)).state === 'stopped');
});

test('a sign-out that follows the sign-in at once is noticed', async (t) => {
  const { folder, openWindow, storeFile } = await setUpSignIn(t);
  mkdirSync(folder, { recursive: true });
  const editor = await openWindow();
  echo(editor).catch(() => {});
  const prompt = await editor.prompt();
  // The file comes and goes before the window's watch has settled.
  const watcher = watch(folder, () => storeFile() && rmSync(storeFile()));
  t.after(() => watcher.close());
  await followLink(prompt.link.url);
  const asksAgain = () => editor.promptCount() > 1;
  await until('the editor to notice', async () => asksAgain() || (await serverOf(editor)).signIn === 'signedOut');
});
