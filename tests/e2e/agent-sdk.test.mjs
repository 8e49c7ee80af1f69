// The official SDKs' clients finish a gated call through `interlude mcp`, in every dialect.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { Client as ClientV2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as TransportV2 } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

import { approve, binary, createHome, startEditor, startSdkServer, textOf } from './support/index.mjs';

const identity = { name: 'sdk-agent', version: '1.0.0' };
const clients = {
  'SDK 1': { Client: ClientV1, Transport: TransportV1, elicit: ElicitRequestSchema },
  'SDK 2': { Client: ClientV2, Transport: TransportV2, elicit: 'elicitation/create' },
  'SDK 2 on 2026-07-28': {
    Client: ClientV2,
    Transport: TransportV2,
    elicit: 'elicitation/create',
    options: { versionNegotiation: { mode: { pin: '2026-07-28' } } },
  },
};

const gatedTools = ['older__tracked', 'older__created', 'older__notified', 'older__elicited', 'newer__input_required'];

async function homeWithServers(t) {
  const home = createHome(t);
  const [older, newer] = await Promise.all([1, 2].map((sdk) => startSdkServer(t, { sdk, transport: 'http' })));
  home.writeConfig({ older: older.entry, newer: newer.entry });
  return home;
}

/** `host` is `{ mode, answer }` for one that can ask its user. */
async function connect(t, { Client, Transport, elicit, options }, { home, env, host }) {
  const client = new Client(identity, { ...options, capabilities: host ? { elicitation: { [host.mode]: {} } } : {} });
  if (host) client.setRequestHandler(elicit, ({ params }) => host.answer(params));
  await client.connect(new Transport({ command: binary, args: ['mcp'], cwd: home.workspace, env }));
  t.after(() => client.close());
  return client;
}

/** `person()` does what it takes to let one call through. */
async function finishEveryDialect(client, person) {
  const { tools } = await client.listTools();
  assert.ok(tools.every(({ name }) => /^(older|newer)__/.test(name)));
  for (const name of gatedTools) {
    const [result] = await Promise.all([client.callTool({ name, arguments: {} }), person()]);
    assert.equal(textOf(result), `${name.split('__')[1]}: done`);
  }
}

for (const [name, sdk] of Object.entries(clients)) {
  test(`${name}: the editor asks, and is found with only HOME and PATH`, async (t) => {
    const home = await homeWithServers(t);
    const editor = await startEditor(home);
    const client = await connect(t, sdk, { home, env: { HOME: home.path, PATH: home.env.PATH } });
    await finishEveryDialect(client, async () => {
      assert.match(await editor.choose('Open'), /sdk-agent/);
      await approve(await home.nextOpened());
    });
  });

  test(`${name}, with no editor: its host opens the link`, async (t) => {
    const home = await homeWithServers(t);
    let shown;
    const answer = ({ url }) => {
      shown(url);
      return { action: 'accept' };
    };
    const client = await connect(t, sdk, { home, env: home.env, host: { mode: 'url', answer } });
    await finishEveryDialect(client, async () => approve(await new Promise((resolve) => (shown = resolve))));
    assert.deepEqual(home.opened(), []);
  });

  test(`${name}, with no editor: its host's form relays the yes`, async (t) => {
    const home = await homeWithServers(t);
    const host = { mode: 'form', answer: () => sleep(600, { action: 'accept', content: { confirm: true } }) };
    const client = await connect(t, sdk, { home, env: home.env, host });
    await finishEveryDialect(client, async () => approve(await home.nextOpened()));
  });
}
