// Where a server runs, what it is given, and which entry a name stands for, with real processes.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { createHome, startEditor, startScriptedServer, textOf, textResult, until } from './support/index.mjs';

/** A server whose every tool answers with what `script` printed in its process as it started. */
async function startReporter(t, home, script) {
  const server = await startScriptedServer(t);
  const report = join(home.path, 'report');
  server.handlers['tools/call'] = () => textResult(readFileSync(report, 'utf8').trim());
  return { command: 'sh', args: ['-c', `${script} > '${report}'; exec "$@"`, 'sh', server.entry.command, ...server.entry.args] };
}

const report = async (editor) => textOf(await editor.callTool('mail', 'report'));

async function stateIn(home, folder) {
  const { stdout } = await home.run(['trust', '--json'], { cwd: join(home.path, folder) });
  return JSON.parse(stdout).servers[0].trusted ? 'trusted' : 'untrusted';
}

test("a user's server moves into the workspace only when the editor trusts it", async (t) => {
  const home = createHome(t);
  home.writeConfig({ mail: { ...(await startReporter(t, home, 'echo "$(pwd) $ASKED"')), env: { ASKED: '${cmd: pwd}' } } });
  const editor = await startEditor(home, { adapter: { restricted: true } });
  assert.equal(await report(editor), `${home.path} ${home.path}`);
  editor.notify('interlude/restricted', { restricted: false });
  await until('it to move', async () => (await report(editor).catch(String)) === `${home.workspace} ${home.workspace}`);
});

test("Interlude's own variables, and those set to null, reach no server and no command", async (t) => {
  const home = createHome(t);
  const print = 'echo "[$INTERLUDE_INPUT_KEY$INTERLUDE_SOCKET$CLOUD$KEPT]$ASKED"';
  home.writeConfig({ mail: { ...(await startReporter(t, home, print)), env: { CLOUD: null, ASKED: `\${cmd: ${print}}` } } });
  const env = { INTERLUDE_INPUT_KEY: 'key', INTERLUDE_SOCKET: join(home.path, 'socket'), CLOUD: 'token', KEPT: 'kept' };
  assert.equal(await report(await startEditor(home, { env })), '[kept][kept]');
});

test("a declined entry gives way to the user's, also in a later command in a subfolder", async (t) => {
  const home = createHome(t);
  home.writeConfig({ mail: await startReporter(t, home, 'echo production') });
  home.write('workspace/.mcp.json', { mcpServers: { mail: await startReporter(t, home, 'echo staging') } });
  const cwd = join(home.workspace, 'src');
  mkdirSync(cwd);
  const refused = await home.run(['call', 'mail', 'report'], { cwd });
  assert.match(refused.stderr, /workspace\/\.mcp\.json[^]*interlude\/mcp\.json/);

  const editor = await startEditor(home);
  const call = assert.rejects(report(editor), /workspace\/\.mcp\.json.*interlude\/mcp\.json/);
  assert.match(await editor.choose('Decline'), /replaces your own "mail"/);
  await call;
  assert.equal(await report(editor), 'production');
  assert.match((await home.run(['call', 'mail', 'report'], { cwd })).stdout, /production/);
  assert.equal(await stateIn(home, 'workspace'), 'untrusted');
});

test("trust holds in git's own worktrees, and not in a copy of one", async (t) => {
  const home = createHome(t);
  home.write('workspace/.mcp.json', { mcpServers: { mail: await startReporter(t, home, 'pwd') } });
  for (const words of ['init', 'add .', '-c user.name=a -c user.email=a@example.com commit -m a', 'worktree add ../fix']) {
    assert.equal((await home.run(words.split(' '), { command: 'git' })).status, 0);
  }
  cpSync(join(home.path, 'fix'), join(home.path, 'copy'), { recursive: true });
  const editor = await startEditor(home);
  const call = report(editor);
  await editor.choose('Trust');
  await call;

  const cwd = join(home.path, 'fix');
  assert.equal((await home.run(['call', 'mail', 'report'], { cwd })).stdout.trim(), cwd);
  assert.equal(await stateIn(home, 'copy'), 'untrusted');
  assert.equal((await home.run(['trust', 'revoke', 'mail'], { cwd })).status, 0);
  assert.equal(await stateIn(home, 'fix'), 'untrusted');
});

test('doctor refuses a credential over plain http', async (t) => {
  const home = createHome(t);
  home.writeConfig({ mail: { url: 'http://mail.invalid/mcp', headers: { 'X-Api-Key': 'hunter2' } } });
  // Whatever might be sent stays on this machine.
  const { status, stdout } = await home.run(['doctor', '--json'], { env: { http_proxy: 'http://127.0.0.1:1' } });
  assert.notEqual(status, 0);
  assert.match(stdout, /X-Api-Key.*plain http.*allowHosts/);
  assert.doesNotMatch(stdout, /hunter2/);
});

test("an import fills in Gemini's variables, and closes the file to others", async (t) => {
  const home = createHome(t);
  home.writeConfig({});
  const file = home.write('.gemini/settings.json', {
    mcpServers: { mail: { ...(await startReporter(t, home, 'printenv TOKEN')), env: { TOKEN: '$MINE' } } },
  });
  const editor = await startEditor(home, { adapter: {}, env: { MINE: 'filled' } });
  await editor.request('interlude/import', { file, servers: ['mail'] });
  assert.deepEqual([await report(editor), statSync(home.configFile).mode & 0o777], ['filled', 0o600]);
});

test('two windows that add, trust and revoke at once lose nothing', async (t) => {
  const home = createHome(t);
  const rounds = [...Array(10).keys()];
  const mcpServers = Object.fromEntries(rounds.flatMap((n) => [0, 1].map((window) => [`w${window}-${n}`, { command: 'true' }])));
  const file = home.write('workspace/.mcp.json', { mcpServers });
  const editors = [await startEditor(home), await startEditor(home)];
  for (const n of rounds) {
    await Promise.all(editors.map(async (editor, window) => {
      await editor.request('interlude/addServer', { name: `added${window}-${n}`, target: 'true' });
      const server = `w${window}-${n}`;
      await Promise.all([assert.rejects(editor.callTool(server, 'send')), editor.choose('Trust')]);
      if (n % 2) await editor.request('interlude/revoke', { file, server });
    }));
  }
  assert.equal(Object.keys(JSON.parse(readFileSync(home.configFile, 'utf8')).servers).length, 20);
  const { approvals } = await editors[0].request('interlude/approvals');
  assert.deepEqual(approvals.map(({ server }) => server), Object.keys(mcpServers).filter((name) => name.at(-1) % 2 === 0).sort());
});
