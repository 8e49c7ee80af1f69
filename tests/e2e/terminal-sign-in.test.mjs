import assert from 'node:assert/strict';
import { test } from 'node:test';

import { startAgent } from './support/agent.mjs';
import { followLink, redirectOf } from './support/follow-link.mjs';
import { startGuardedServer } from './support/guarded-server.mjs';
import { createHome, textOf } from './support/index.mjs';
import { startTerminal } from './support/terminal.mjs';

const echo = ['call', 'docs', 'echo', '{"text":"hi"}'];

async function askedToSignIn(t) {
  const home = createHome(t);
  const server = await startGuardedServer(t);
  home.writeConfig({ docs: server.entry });
  const terminal = await startTerminal(t, home);
  await terminal.run('interlude login docs');
  return { home, server, terminal, prompt: await terminal.shows('Open 127.0.0.1?') };
}

test('login serves later scripts, until logout', async (t) => {
  const { home, server, terminal } = await askedToSignIn(t);
  await terminal.enter('y');
  await followLink(await home.nextOpened());
  assert.equal(await terminal.status(), 0);
  assert.match(await terminal.text(), /Signed in to "docs"/);
  assert.equal((await home.run(echo)).stdout, 'hi\n');
  assert.equal((await home.run(['login', 'docs'])).status, 0);

  assert.deepEqual(JSON.parse((await home.run(['logout', 'docs', '--json'])).stdout), { server: 'docs', signedIn: false });
  assert.notDeepEqual(server.revoked, []);
  const refused = await home.run(echo);
  assert.equal(refused.status, 5);
  assert.match(refused.stderr, /interlude login docs/);

  const doctor = await home.run(['doctor']);
  assert.equal(doctor.status, 0);
  assert.match(doctor.stdout, /warn +docs: You are not signed in/);
  assert.equal(home.opened().length, 1);
});

test('a browser on another machine signs in by pasting the address back', async (t) => {
  const { home, server, terminal, prompt } = await askedToSignIn(t);
  await terminal.enter('m');
  await terminal.shows('paste that address here');
  const address = await redirectOf(/Link +(\S+)/.exec(prompt)[1]);

  await terminal.enter(address.replace('state=', 'state=other'));
  await terminal.shows(/Address.*\n.*\n(.*\n)*Waiting/);
  assert.equal(server.signIns, 0);

  await terminal.enter(address);
  assert.equal(await terminal.status(), 0);
  assert.deepEqual([server.signIns, home.opened()], [1, []]);
});

/** Two agents have the server "docs", wrapped, and the user has signed in to it by that name. */
async function signedInToWrapped(t) {
  const home = createHome(t);
  const server = await startGuardedServer(t);
  const file = home.write('.claude.json', { mcpServers: { docs: server.entry, notes: { command: 'notes' } } });
  home.write('.codex/config.toml', `[mcp_servers.docs]\nurl = "${server.entry.url}"\n`);
  assert.match((await home.run(['logout', 'docs'])).stderr, /no server named "docs"/, "the sign-in is still the agent's own");
  await home.run(['setup', '--yes']);

  const terminal = await startTerminal(t, home);
  await terminal.run('interlude login docs');
  await terminal.shows('Open 127.0.0.1?');
  await terminal.enter('y');
  await followLink(await home.nextOpened());
  assert.equal(await terminal.status(), 0);
  const agentsEcho = async () => {
    const agent = await startAgent(home, { args: ['--name', 'docs', '--url', server.entry.url] });
    return textOf(await agent.call('echo', { arguments: { text: 'hi' } }));
  };
  assert.equal(await agentsEcho(), 'hi');
  return { home, server, file, agentsEcho };
}

for (const [how, flags] of Object.entries({ 'its name': () => [], '--config': (file) => ['--config', file] })) {
  test(`logout reaches the agents' sign-in to a wrapped server by ${how}`, async (t) => {
    const { home, server, file, agentsEcho } = await signedInToWrapped(t);
    assert.equal((await home.run([...flags(file), 'logout', 'docs'])).stdout, 'Signed out of "docs".\n');
    assert.notDeepEqual(server.revoked, []);
    assert.match(await agentsEcho(), /interlude login docs/);
  });
}

test('logout does not guess which wrapped server is meant', async (t) => {
  const { home, server } = await signedInToWrapped(t);
  assert.match((await home.run(['logout', 'notes'])).stderr, /has no sign-in: it is a program/);
  home.write('.cursor/mcp.json', { mcpServers: { docs: { url: `${server.entry.url}/v2` } } });
  await home.run(['setup', '--yes']);
  assert.match((await home.run(['logout', 'docs'])).stderr, /not the one that another agent has[^]*interlude\s+add\s+docs\s+URL/);
  assert.deepEqual(server.revoked, []);
});

test('remove signs out, unless an agent still uses that sign-in', async (t) => {
  const { home, server, agentsEcho } = await signedInToWrapped(t);
  home.writeConfig({ docs: server.entry });
  assert.equal((await home.run(['remove', 'docs'])).status, 0);
  assert.deepEqual([await agentsEcho(), server.revoked], ['hi', []]);

  await home.run(['setup', '--undo', '--yes']);
  home.writeConfig({ docs: server.entry });
  assert.equal((await home.run(['remove', 'docs'])).status, 0);
  assert.notDeepEqual(server.revoked, []);
  assert.match(await agentsEcho(), /interlude login docs/);
  assert.match((await home.run(echo)).stderr, /no server named "docs"/);
});

for (const command of ['logout', 'remove']) {
  test(`${command} revokes the tokens of a disabled entry`, async (t) => {
    const { home, server, terminal } = await askedToSignIn(t);
    await terminal.enter('y');
    await followLink(await home.nextOpened());
    assert.equal(await terminal.status(), 0);
    home.writeConfig({ docs: { ...server.entry, disabled: true } });
    assert.equal((await home.run([command, 'docs'])).status, 0);
    assert.notDeepEqual(server.revoked, []);

    home.writeConfig({ docs: server.entry });
    assert.match((await home.run(echo)).stderr, /interlude login docs/);
  });
}
