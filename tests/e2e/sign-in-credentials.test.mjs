// Where tokens and secrets may go, and that those which 0.1.0 stored still open.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { createHome, startEditor } from './support/index.mjs';
import { startKeyring } from './support/keyring.mjs';
import { approveNext, docsUrl, startProxiedServer } from './support/proxied-server.mjs';
import { echo } from './support/sign-in.mjs';

const allowHosts = ['docs.test', 'login.test', 'other.test'];
const client = { clientId: 'mine', clientSecret: 'hunter2' };
const basic = (pair) => `Basic ${btoa(pair)}`;

async function setUp(t, oauth) {
  const home = createHome(t);
  const mock = await startProxiedServer(t, home);
  home.writeConfig({ docs: { url: docsUrl, oauth } }, { allowHosts });
  return { home, mock, openWindow: () => startEditor(home, { adapter: {} }) };
}

async function signIn(editor) {
  const call = echo(editor);
  await approveNext(editor);
  assert.equal(await call, 'hello');
}

async function doctorOnServer(home) {
  const { checks } = JSON.parse((await home.run(['doctor', '--json'])).stdout);
  return checks.find(({ name }) => name === 'docs');
}

test('credentials go over plain http only to allowHosts, and doctor says so', async (t) => {
  const { home, mock, openWindow } = await setUp(t, client);
  mock.issuer = 'http://docs.test';
  await signIn(await openWindow());
  assert.equal((await doctorOnServer(home)).status, 'ok');

  home.writeConfig({ docs: { url: docsUrl, oauth: client } });
  const isRefused = async () => {
    const { status, message } = await doctorOnServer(home);
    assert.equal(status, 'fail');
    assert.match(message, /plain http.*"docs\.test" to allowHosts/);
  };
  mock.requests.length = 0;
  await isRefused();
  assert.match((await home.run(['logout', 'docs'])).stderr, /has not revoked.*plain http/s);
  await isRefused();
  assert.deepEqual(mock.requests.filter(({ authorization, body }) => authorization || body.includes('token=')), []);
});

test("a client secret stays with its first issuer, across a sign-out and the entry's renaming", async (t) => {
  const { home, mock, openWindow } = await setUp(t, client);
  await signIn(await openWindow());
  await home.run(['logout', 'docs']);
  mock.issuer = 'http://other.test';
  home.writeConfig({ docs: { url: docsUrl, oauth: client }, renamed: { url: docsUrl, oauth: client } }, { allowHosts });
  for (const name of ['docs', 'renamed']) {
    assert.match((await home.run(['login', name])).stderr, /first\s+used\s+with\s+"http:\/\/login\.test"/);
  }

  home.writeConfig({ docs: { url: docsUrl, oauth: { ...client, clientSecret: 'new' } } }, { allowHosts });
  await signIn(await openWindow());
  const sent = mock.requests.filter(({ origin, authorization }) => origin === mock.issuer && authorization);
  assert.deepEqual(sent.map(({ authorization }) => authorization), [basic('mine:new')]);
});

// An account's file is named after the path of its config file, which differs in each run.
const accountFile = (configFile, clientId = '') => {
  const identity = [configFile, 'docs', docsUrl, clientId].map((part) => JSON.stringify(part)).join('');
  return `${createHash('sha256').update(identity).digest('hex').slice(0, 32)}.json`;
};

/** Puts in place what 0.1.0 wrote for the config file /tmp/stored/mcp.json. */
function restore(home, kind, oauth) {
  const folder = join(import.meta.dirname, '../stored/0.1.0/sign-ins', kind);
  const content = readFileSync(join(folder, accountFile('/tmp/stored/mcp.json', oauth?.clientId)), 'utf8');
  home.write(join(home.env.XDG_STATE_HOME, 'interlude/sign-ins', accountFile(home.configFile, oauth?.clientId)), content, 0o600);
  if (readdirSync(folder).includes('keyrings')) cpSync(join(folder, 'keyrings'), join(home.path, '.local/share/keyrings'), { recursive: true });
}

for (const [kind, oauth, pair] of [['registered', undefined, 'registered:registered-secret'], ['configured', client, 'mine:hunter2'], ['keyring', undefined, 'registered:registered-secret']]) {
  test(`a sign-in that 0.1.0 stored is used, refreshed and revoked (${kind})`, async (t) => {
    const { home, mock, openWindow } = await setUp(t, oauth);
    restore(home, kind, oauth);
    if (kind === 'keyring') await startKeyring(home);
    const editor = await openWindow();
    assert.equal(await echo(editor), 'hello');

    Object.assign(mock, { accessToken: 'expired', grants: 1 });
    assert.equal(await echo(editor), 'hello');
    assert.equal((await home.run(['logout', 'docs'])).status, 0);
    const sent = mock.requests.filter(({ origin, body }) => origin === mock.issuer && body);
    assert.deepEqual(sent.map(({ authorization, body }) => [authorization, body.match(/token=([^&]*)/)[1]]),
      ['refresh-1', 'refresh-2', 'access-2'].map((token) => [basic(pair), token]));
  });
}

test('a secret that 0.1.0 used stays with its issuer', async (t) => {
  const { home, mock } = await setUp(t, client);
  restore(home, 'configured', client);
  await home.run(['logout', 'docs']);
  mock.issuer = 'http://other.test';
  assert.match((await home.run(['login', 'docs'])).stderr, /first\s+used\s+with/);
});
