// The main flows through interlude.exe. These run on Windows' Node, under Wine or on Windows.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { startAgent } from '../e2e/support/agent.mjs';
import { startGuardedServer } from '../e2e/support/guarded-server.mjs';
import { startEditor, textOf, until } from '../e2e/support/index.mjs';
import { createWindowsHome, serverEntry, visit } from './support/home.mjs';

test('the demo', async (t) => {
  const { status, stdout, stderr } = await createWindowsHome(t).run(['demo']);
  assert.equal(status, 0, stderr);
  assert.match(stdout, /Your inbox has 3 messages/);
});

for (const tool of ['gated', 'open_browser']) {
  test(`the call of ${tool} is finished after a yes in the editor`, async (t) => {
    const home = createWindowsHome(t);
    home.writeConfig({ mail: serverEntry() });
    const editor = await startEditor(home);
    const call = editor.callTool('mail', tool);
    await editor.choose('Open');
    const link = await home.nextOpened();
    assert.match(link, /\/approve\?a=1&b=%20$/);
    await visit(link);
    assert.equal(textOf(await call), '"done"');
    await editor.close();
    assert.deepEqual(readdirSync(join(home.env.LOCALAPPDATA, 'interlude', 'temporary')), []);
  });
}

test("an agent's question reaches the editor of its folder", async (t) => {
  const home = createWindowsHome(t);
  home.writeConfig({ mail: serverEntry() });
  const editor = await startEditor(home);
  const agent = await startAgent(home, { cwd: home.workspace.replace(/^\w:/, (drive) => drive.toLowerCase()) });
  const call = agent.call('mail__gated');
  assert.match(await editor.choose('Open'), /calling "mail__gated"/);
  await visit(await home.nextOpened());
  assert.equal(textOf(await call), '"done"');
});

test('a sign-in with a long token is kept in Credential Manager for the next process', async (t) => {
  const home = createWindowsHome(t);
  const server = await startGuardedServer(t);
  const exchange = server.exchangeAuthorizationCode.bind(server);
  const token = `access-${'x'.repeat(6000)}`;
  server.live.add(token);
  server.exchangeAuthorizationCode = (...args) => ({ ...exchange(...args), access_token: token });
  home.writeConfig({ docs: server.entry });

  const editor = await startEditor(home);
  const call = editor.callTool('docs', 'echo', { text: 'hello' });
  await editor.choose('Open');
  await visit(await home.nextOpened());
  assert.equal(textOf(await call), 'hello');
  await editor.close();

  const folder = join(home.env.LOCALAPPDATA, 'interlude', 'sign-ins');
  for (const name of readdirSync(folder)) assert.doesNotMatch(readFileSync(join(folder, name), 'utf8'), /access-/);
  const { stdout, stderr } = await home.run(['call', 'docs', 'echo', '{"text":"Zoë 张"}']);
  assert.equal(stdout, 'Zoë 张\n', stderr);
  assert.deepEqual([server.signIns, server.refreshes], [1, 0]);
  assert.equal((await home.run(['logout', 'docs'])).status, 0);
});

test('a large result passes whole, and an edit of the config file is seen', async (t) => {
  const home = createWindowsHome(t);
  const editor = await startEditor(home);
  home.writeConfig({ mail: serverEntry() });
  await until('the new server', async () => (await editor.request('interlude/servers')).servers.length === 1);
  assert.equal(JSON.parse(textOf(await editor.callTool('mail', 'large'))), 'é'.repeat(3_000_000));
});
