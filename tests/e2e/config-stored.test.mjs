// The files under stored/0.1.0/config were written by that release, and must open in every later one.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { createHome, startEditor, startScriptedServer } from './support/index.mjs';

const stored = (name) => join(import.meta.dirname, '../stored/0.1.0/config', name);
const state = (home, name) => join(home.env.XDG_STATE_HOME, 'interlude', name);
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const recordsIn = (folder) => readdirSync(folder).map((name) => readJson(join(folder, name)));

test('an approval of 0.1.0 is found, and is for the same entry as it was', async (t) => {
  const home = createHome(t);
  cpSync(stored('trust'), state(home, 'trust'), { recursive: true });
  cpSync(stored('workspace/mcp.json'), join(home.workspace, '.mcp.json'));
  const [{ file, server, sha256 }] = recordsIn(stored('trust'));
  const editor = await startEditor(home);
  assert.deepEqual(await editor.request('interlude/approvals'), { approvals: [{ file, server }] });

  // It was given in another folder, so the digest is compared with that of a new approval.
  const call = assert.rejects(editor.callTool(server, 'send'));
  await editor.choose('Trust');
  await call;
  assert.deepEqual(recordsIn(state(home, 'trust')).map((record) => record.sha256), [sha256, sha256]);
});

test("a user's file that 0.1.0 edited opens, and is added to", async (t) => {
  const home = createHome(t);
  cpSync(stored('mcp.json'), home.configFile);
  const editor = await startEditor(home, { adapter: {} });
  await editor.request('interlude/addServer', { name: 'new', target: 'true' });
  const { servers, problems } = await editor.request('interlude/servers');
  assert.deepEqual(problems, []);
  assert.deepEqual(servers.map(({ name, state }) => `${name} ${state}`), ['notes stopped', 'search stopped', 'new stopped']);
  assert.match(readFileSync(home.configFile, 'utf8'), /\/\/ Mine\./);
});

test('what 0.1.0 noted of handshakes is kept when more is noted', async (t) => {
  const home = createHome(t);
  cpSync(stored('eras.json'), state(home, 'eras.json'));
  const server = await startScriptedServer(t);
  server.handlers['server/discover'] = () => new Promise(() => {}); // Only a wait is worth noting.
  home.writeConfig({ mail: server.entry });
  assert.equal((await home.run(['list', 'mail'])).status, 0);
  const [before, after] = [stored('eras.json'), state(home, 'eras.json')].map((file) => Object.entries(readJson(file).eras));
  assert.equal(after.length, 2);
  assert.deepEqual(after[0], before[0]);
});
