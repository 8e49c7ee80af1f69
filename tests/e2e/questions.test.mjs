// An agent's question reaches the person in each real place. The rules are in tests/unit/gateway.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { socketOf, startAgent } from './support/agent.mjs';
import { createHome, redirectOf, startEditor, startScriptedServer, textOf, textResult, until } from './support/index.mjs';
import { startNotificationDaemon } from './support/notification-daemon.mjs';
import { setUpSignIn } from './support/sign-in.mjs';
import { startTerminal } from './support/terminal.mjs';

const link = 'https://login.example.com/go?state=s1';
const overSsh = { SSH_CONNECTION: '192.0.2.1 5000 192.0.2.2 22', BROWSER: '' };

/** "mail" refuses each call with `url`, until `finish()` lets them through. */
async function gatedMail(t, url = link) {
  const home = createHome(t);
  const mail = await startScriptedServer(t, { tools: ['send'] });
  home.writeConfig({ mail: mail.entry });
  const elicitations = [{ mode: 'url', elicitationId: 'e1', message: 'Let me in.', url }];
  mail.handlers['tools/call'] = () => Promise.reject({ code: -32042, message: 'first', data: { elicitations } });
  const finish = () => {
    mail.handlers['tools/call'] = () => textResult('sent');
    mail.notify('notifications/elicitation/complete', { elicitationId: 'e1' });
  };
  return { home, mail, finish };
}

const inboxOf = async (home) => JSON.parse((await home.run(['inbox', '--json'])).stdout).questions;

test('a killed editor costs the call nothing, and is cleaned up after', async (t) => {
  const { home, finish } = await gatedMail(t);
  const editor = await startEditor(home);
  const agent = await startAgent(home, { env: { INTERLUDE_SOCKET: socketOf(editor) } });
  const call = agent.call('mail__send');
  const prompt = await editor.choose('Open');
  assert.ok(prompt.includes(`agent (in ${home.workspace}, calling "mail__send")`), prompt);
  assert.equal(await home.nextOpened(), link);
  editor.process.kill('SIGKILL');
  await once(editor.process, 'exit');

  const next = await startEditor(home, { adapter: {} });
  assert.ok((await next.interaction('waiting')).attention > 0);
  assert.ok(!existsSync(socketOf(editor)));
  finish();
  assert.equal(textOf(await call), 'sent');
});

test("a stopped editor's question moves on to the host", async (t) => {
  const { home, finish } = await gatedMail(t);
  const editor = await startEditor(home, { adapter: {} });
  const agent = await startAgent(home, { capabilities: { elicitation: { url: {} } } });
  const call = agent.call('mail__send');
  await editor.interaction('asking');
  editor.process.kill('SIGSTOP');
  (await agent.next('elicitation/create')).reply({ action: 'accept' });
  await until('the wait', async () => (await inboxOf(home))[0]?.state === 'waiting');
  finish();
  assert.equal(textOf(await call), 'sent');
  editor.process.kill('SIGCONT');
  await editor.interaction('completed');
});

test('an editor under a long home is found from a folder inside its workspace', async (t) => {
  const { home } = await gatedMail(t);
  const env = { HOME: join(home.path, 'h'.repeat(120)) };
  const cwd = join(home.workspace, 'src');
  for (const folder of [env.HOME, cwd]) mkdirSync(folder);
  const editor = await startEditor(home, { env });
  const call = (await startAgent(home, { env, cwd })).call('mail__send');
  await editor.choose('Decline');
  assert.match(textOf(await call), /declined/);
  assert.equal(statSync(dirname(socketOf(editor))).mode & 0o077, 0);
  await editor.close();
});

test('with no place the call ends, and only a terminal is shown the link', async (t) => {
  const { home, mail, finish } = await gatedMail(t);
  const agent = await startAgent(home);
  assert.match(textOf(await agent.call('mail__send')), /interlude inbox/);
  const callers = [`agent (in ${home.workspace}, calling "mail__send")`];
  assert.deepEqual(await inboxOf(home), [{ server: 'mail', kind: 'link', state: 'asking', callers }]);
  const piped = await home.run(['inbox'], { input: 'y\n' });
  assert.equal(piped.status, 5);
  assert.doesNotMatch(piped.stdout + piped.stderr, /login\.example/);
  const folder = join(home.path, '.local/state/interlude/questions');
  for (const name of ['', ...readdirSync(folder)]) assert.equal(statSync(join(folder, name)).mode & 0o077, 0);

  const terminal = await startTerminal(t, home);
  await terminal.run('interlude inbox');
  assert.ok((await terminal.shows('Open example.com?')).includes(link));
  await terminal.enter('y');
  assert.equal(await home.nextOpened(), link);
  await terminal.shows('Waiting for you');
  finish();
  assert.equal(await terminal.status(), 0);
  assert.equal(mail.all('tools/call').length, 1);
  assert.equal(textOf(await agent.call('mail__send')), 'sent');
});

test('a watching inbox rings, answers, and leaves the next question when it is stopped', async (t) => {
  const { home, finish } = await gatedMail(t);
  const terminal = await startTerminal(t, home);
  await terminal.run('interlude inbox --watch');
  await terminal.shows('Watching');
  await terminal.lookAway();
  const agent = await startAgent(home);
  const declined = agent.call('mail__send');
  await terminal.shows('Open example.com?');
  assert.ok(await terminal.hasRung());
  await terminal.enter('n');
  assert.match(textOf(await declined), /declined/);

  const call = agent.call('mail__send');
  await terminal.shows(/Open example.com\?[^]*Open example.com\?/);
  const editor = await startEditor(home, { adapter: {} });
  assert.equal((await editor.interaction('asking')).attention, 0);
  await terminal.press('C-c');
  const moved = await editor.next('interlude/interaction', ({ attention }) => attention > 0);
  await editor.answer(moved.params, 'open');
  await editor.interaction('waiting');
  finish();
  assert.equal(textOf(await call), 'sent');
});

test("one window lists another's own question, and can answer it", async (t) => {
  const { home, finish } = await gatedMail(t);
  const [first, second] = [await startEditor(home, { adapter: {} }), await startEditor(home, { adapter: {} })];
  const call = first.callTool('mail', 'send');
  const listed = await second.interaction('asking');
  assert.equal(listed.attention, 0);
  await second.answer(listed, 'open');
  await first.interaction('waiting');
  finish();
  assert.equal(textOf(await call), 'sent');
  assert.deepEqual(home.opened(), [link]);
});

test("a desktop notification opens a link, found by the runtime folder alone", async (t) => {
  const { home, finish } = await gatedMail(t);
  const desktop = await startNotificationDaemon(t, { folder: home.env.XDG_RUNTIME_DIR });
  const call = (await startAgent(home)).call('mail__send');
  const { title, body } = await desktop.next();
  assert.match(title, /"mail" asks you to open a page at example\.com/);
  assert.ok(body.includes(link) && body.includes('mail__send'), body);
  assert.deepEqual(home.opened(), []);
  await desktop.invoke('Open');
  assert.equal(await home.nextOpened(), link);
  assert.match((await desktop.next()).body, /Finish at example\.com/);
  finish();
  assert.equal(textOf(await call), 'sent');
  await until('the notification to go', async () => (await desktop.count()) === 0);
});

for (const [kind, url] of Object.entries({ long: link + 'x'.repeat(2000), private: 'https://10.0.0.7/go' })) {
  test(`a notification for a ${kind} link offers no Open, and an editor takes it over`, async (t) => {
    const { home } = await gatedMail(t, url);
    const desktop = await startNotificationDaemon(t);
    const call = (await startAgent(home, { env: desktop.env })).call('mail__send');
    const { body } = await desktop.next();
    assert.ok(body.includes('interlude inbox') && !body.includes('https:'), body);
    assert.deepEqual(await desktop.actions(), ['Decline']);

    const editor = await startEditor(home);
    await until('the notification to go', async () => (await desktop.count()) === 0);
    await editor.choose('Decline');
    assert.match(textOf(await call), /declined/);
  });
}

test("over SSH an agent's form offers the link to copy, and takes the pasted redirect", async (t) => {
  const { home } = await setUpSignIn(t);
  const agent = await startAgent(home, { capabilities: { elicitation: { form: {} } }, env: overSsh });
  const call = agent.call('docs__echo', { arguments: { text: 'hi' } });
  const question = await agent.next('elicitation/create');
  assert.match(question.params.requestedSchema.properties.confirm.title, /copy the link/);
  await sleep(600);
  question.reply({ action: 'accept', content: { confirm: true } });

  (await agent.next('elicitation/create')).reply({ action: 'accept', content: { address: 'http://127.0.0.1/wrong' } });
  const again = await agent.next('elicitation/create');
  again.reply({ action: 'accept', content: { address: String(await redirectOf(/Link: (\S+)/.exec(again.params.message)[1])) } });
  assert.equal(textOf(await call), 'hi');
  assert.deepEqual(home.opened(), []);
});

test('over SSH the inbox offers to copy first, and takes the pasted redirect', async (t) => {
  const { home } = await setUpSignIn(t);
  const agent = await startAgent(home);
  assert.match(textOf(await agent.call('docs__echo')), /interlude inbox/);
  const terminal = await startTerminal(t, home, { env: overSsh });
  await terminal.run('interlude inbox');
  const prompt = await terminal.shows('[y] Copy link');
  assert.doesNotMatch(prompt, /\] Open/);
  await terminal.enter('y');
  await terminal.shows('paste that address here');
  await terminal.enter(String(await redirectOf(/Link +(\S+)/.exec(prompt)[1])));
  assert.equal(await terminal.status(), 0);
  assert.equal(textOf(await agent.call('docs__echo', { arguments: { text: 'hi' } })), 'hi');
});

test('over SSH plain LSP offers no Open', async (t) => {
  const { home } = await gatedMail(t);
  const editor = await startEditor(home, { env: overSsh });
  editor.callTool('mail', 'send');
  const { params } = await editor.next('window/showMessageRequest');
  assert.deepEqual(params.actions.map(({ title }) => title), ['Decline', 'Open it myself']);
});

test('an editor of 0.1.0 lends its folders through its note, and harms no call', async (t) => {
  const { home } = await gatedMail(t);
  const notes = join(home.env.HOME, '.local/state/interlude/editors');
  mkdirSync(notes, { recursive: true, mode: 0o700 });
  const socket = join(notes, 'old.sock');
  const stored = JSON.parse(readFileSync(join(import.meta.dirname, '../stored/0.1.0/editors/note.json'), 'utf8'));
  writeFileSync(join(notes, 'old.json'), JSON.stringify({ ...stored, socket, folders: [home.workspace] }));
  // That release hangs up on a greeting that it does not know.
  const editor = createServer((connection) => connection.on('data', () => connection.destroy())).listen(socket);
  t.after(() => editor.close());

  const agent = await startAgent(home, { cwd: home.env.HOME, env: { INTERLUDE_SOCKET: socket } });
  assert.match(textOf(await agent.call('mail__send')), /interlude inbox/);
  assert.ok((await inboxOf(home))[0].callers[0].includes(`(in ${home.workspace},`));
  assert.ok(existsSync(join(notes, 'old.json')));
});
