// The real agents, as npm publishes them, around servers that `interlude setup` has wrapped.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { approve, createHome, startEditor, startScriptedServer, startSdkServer, textResult, until } from '../e2e/support/index.mjs';
import { leaveTheNetwork } from '../e2e/support/published-server.mjs';
import { startTerminal } from '../e2e/support/terminal.mjs';
import { claudeCode, codex, gemini, opencode } from './agents.mjs';
import { startModel } from './model.mjs';

leaveTheNetwork();

/** A home in which `agent` has its two servers, not yet wrapped. */
async function startUser(t, agent, mail) {
  const home = createHome(t);
  const model = await startModel(t);
  const requests = [];
  const guard = (serve) => (request, response) => (requests.push(request), serve(request, response));
  mail ??= await startSdkServer(t);
  const wiki = await startSdkServer(t, { transport: 'http', guard });
  const counter = home.write('counted', '#!/bin/sh\necho >> "${0%/*}/starts"\nexec "$@"\n', 0o755);
  home.write('starts', '');
  const counted = { command: counter, args: [mail.entry.command, ...mail.entry.args] };
  const env = { WIKI_KEY: 'hunter2', ...agent.configure(home, model.origin, counted, wiki.entry.url) };

  return {
    home,
    model,
    env,
    requests,
    starts: () => readFileSync(join(home.path, 'starts'), 'utf8').length,
    /** Runs the agent for one turn, and gives what the model saw. */
    async turn(tool) {
      const turn = model.expect(tool);
      const { stdout, stderr } = await home.run(agent.args, { command: agent.command, env, timeout: 180_000 });
      assert.match(stdout, /FINISHED/, stderr);
      return turn;
    },
    async setup(...flags) {
      const { status, stdout } = await home.run(['setup', '--yes', '--json', ...flags]);
      assert.equal(status, 0, stdout);
      return JSON.parse(stdout).files.flatMap(({ servers }) => servers.map(({ action }) => action));
    },
  };
}

const serversTools = ({ tools }) => Object.fromEntries(Object.entries(tools).filter(([name]) => /mail|wiki/.test(name)));

for (const agent of [claudeCode, codex, gemini, opencode]) {
  test(`${agent.name} has the same tools when wrapped, starts no server to list them again, and finishes gated calls`, async (t) => {
    const user = await startUser(t, agent);
    const before = serversTools(await user.turn());
    assert.equal(Object.keys(before).length, 13, 'seven tools of each server, less the hidden one');

    assert.deepEqual(await user.setup(), ['wrap', 'wrap']);
    assert.deepEqual(serversTools(await user.turn()), before);

    const used = () => [user.starts(), user.requests.length];
    const usedSoFar = used();
    assert.deepEqual(serversTools(await user.turn()), before);
    assert.deepEqual(used(), usedSoFar);

    const editor = await startEditor(user.home);
    for (const server of ['mail', 'wiki']) {
      const turn = user.turn(new RegExp(`${server}.*tracked`));
      await Promise.race([turn, editor.next('window/showMessageRequest', undefined, 180_000).then((prompt) => prompt.reply({ title: 'Open' }))]);
      const link = await user.home.nextOpened();
      await approve(link);
      assert.match((await turn).result, /tracked: done/);
      assert.ok(!(await turn).heard.includes(new URL(link).searchParams.get('id')), 'the model saw the link');
    }
    assert.deepEqual([...new Set(user.requests.map(({ headers }) => headers['x-api-key']))], ['hunter2']);

    assert.deepEqual(await user.setup('--undo'), ['unwrap', 'unwrap']);
    assert.deepEqual(serversTools(await user.turn()), before);
  });
}

/** Starts the agent's own screen with a prompt. With no editor open, questions go to its dialogs. */
async function converse(t, user, command) {
  const PATH = `${dirname(codex.command)}:${user.home.env.PATH}`;
  const terminal = await startTerminal(t, user.home, { columns: 160, env: { ...user.env, PATH } });
  await terminal.run(command);
  await terminal.shows('for shortcuts');
  // Claude Code takes a prompt before its servers are connected.
  const turn = await until('the servers to be offered', async () => {
    const attempt = user.model.expect(/mail.*tracked/);
    await terminal.type('go');
    await sleep(700).then(() => terminal.press('Enter'));
    await until('a request with tools', () => Object.keys(attempt.tools).length > 0);
    return Object.keys(serversTools(attempt)).some((name) => name.includes('mail')) && attempt;
  });
  return {
    shows: terminal.shows,
    /** No faster than a person, since Interlude takes a quicker answer for the host's own. */
    async press(...keys) {
      for (const key of keys) await sleep(700).then(() => terminal.press(key));
    },
    /** Also quits the agent, which would go on writing to the home while that is removed. */
    async result() {
      await until('the model to get a result', () => turn.result);
      await until('the agent to quit', async () => {
        await sleep(300).then(() => terminal.press('C-c'));
        return /ready> \s*$/.test(await terminal.text());
      });
      return turn.result;
    },
  };
}

test("Claude Code's own dialog declines a link, and opens it", async (t) => {
  const user = await startUser(t, claudeCode);
  await user.setup();

  const first = await converse(t, user, 'claude --permission-mode default');
  await first.shows('Open in browser');
  await first.press('Right', 'Right', 'Enter');
  assert.match(await first.result(), /declined/i);
  assert.deepEqual(user.home.opened(), []);

  const requests = user.requests.length;
  const second = await converse(t, user, 'claude --permission-mode default');
  assert.match(await second.shows('Open in browser'), /"mail" asks you to open a page at 127\.0\.0\.1/);
  assert.equal(user.requests.length, requests, 'the other server is listed from the cache in a new terminal');
  await second.press('Enter');
  await approve(await user.home.nextOpened());
  await second.press('Enter');
  assert.match(await second.result(), /tracked: done/);
});

test("Codex's own dialog opens an https link", async (t) => {
  const link = 'https://127.0.0.1:1/approve';
  const mail = await startScriptedServer(t, { tools: ['tracked'] });
  const user = await startUser(t, codex, mail);
  const refusal = { code: -32042, message: 'Approve it.', data: { elicitations: [{ mode: 'url', elicitationId: 'e1', url: link, message: 'Approve it.' }] } };
  mail.handlers['tools/call'] = () => (user.home.opened().length > 0 ? textResult('tracked: done') : Promise.reject(refusal));
  await user.setup();

  const screen = await converse(t, user, 'codex --no-alt-screen --no-daemon');
  await screen.shows('Open link');
  await screen.press('Enter');
  assert.equal(await user.home.nextOpened(), link);
  await screen.shows('I finished');
  await screen.press('Enter');
  mail.notify('notifications/elicitation/complete', { elicitationId: 'e1' });
  assert.match(await screen.result(), /tracked: done/);
});

test("Codex's own form takes the yes to an http link, which Codex will not open itself", async (t) => {
  const user = await startUser(t, codex);
  // Codex passes on no $BROWSER.
  user.home.writeConfig({}, { openWith: [user.home.env.BROWSER] });
  await user.setup();

  const first = await converse(t, user, 'codex --no-alt-screen --no-daemon');
  await first.shows('Open the link in my browser');
  await first.press('Escape');
  assert.doesNotMatch(await first.result(), /tracked: done|no way to ask/);
  assert.deepEqual(user.home.opened(), []);

  const requests = user.requests.length;
  const second = await converse(t, user, 'codex --no-alt-screen --no-daemon');
  await second.shows('Open the link in my browser');
  assert.equal(user.requests.length, requests, 'the other server is listed from the cache in a new terminal');
  await second.press('Enter');
  await approve(await user.home.nextOpened());
  assert.match(await second.result(), /tracked: done/);
});
