// The published schema, the documented examples and the backend agree on what a good file is.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';

import { createHome, startEditor } from './support/index.mjs';

const readDoc = (name) => readFileSync(join(import.meta.dirname, '../../docs', name), 'utf8');
const validate = new AjvJsonSchemaValidator().getValidator(JSON.parse(readDoc('mcp.schema.json')));

async function backendComplaints(t, file) {
  const home = createHome(t);
  home.write(home.configFile, file);
  const editor = await startEditor(home, { adapter: {} });
  const { problems, servers } = await editor.request('interlude/servers');
  return [...problems, ...servers.flatMap(({ error }) => error ?? [])];
}

test('the documented examples pass the schema and the backend', async (t) => {
  const examples = [...readDoc('configuration.md').matchAll(/```jsonc\n(.*?)```/gs)].map((match) => match[1]);
  assert.ok(examples.length >= 4);
  for (const example of examples) {
    assert.equal(validate(JSON.parse(example.replaceAll(/ \/\/ .*/g, ''))).errorMessage, undefined, example);
    assert.deepEqual(await backendComplaints(t, example), []);
  }
});

test('both take the shapes of other tools, and both refuse mistakes', async (t) => {
  const url = 'https://mail.example.com/mcp';
  const server = (mail) => ({ mcpServers: { mail } });
  const cases = [
    [true, server({ command: 'x', args: [1, true], env: { A: null, B: 2 }, autoApprove: [], disabled_tools: ['a'] })],
    [true, server({ type: 'streamable-http', serverUrl: url, auth: { CLIENT_ID: 'id' } })],
    [true, server({ type: 'streamableHttp', url: '${BASE:-https://example.com}/mcp', oauth: { callbackPort: 8123 } })],
    [true, { interlude: { requestSeconds: 0.5, openWith: 'editor', allowHosts: ['nas.lan', '10.0.0.1', '[fd00::1]'] } }],
    [true, server({ command: 'x', shared: true, catchLinks: false })],
    [true, server({ url, oauth: false })],
    [true, server({ disabled: true })],
    [true, { interlude: { idleSeconds: 5 } }],
    [false, server({ command: 'x', shared: 'yes' })],
    [false, server({ command: 'x', sandboxEnabled: true })],
    [false, server({})],
    [false, server({ command: 'x', args: '-y' })],
    [false, server({ type: 'websocket', url })],
    [false, server({ url, oauth: { redirectPort: 70000 } })],
    [true, server({ url, oauth: { resource: false, grantType: 'device_code', authorizationParams: { max_age: 0 } } })],
    [false, server({ url, oauth: { grantType: 'password' } })],
    [false, server({ url, oauth: { authorizationParams: { state: 'fixed' } } })],
    [false, server({ url, openWith: 'firefox' })],
    [false, { interlude: { waitSeconds: 0 } }],
    [false, { interlude: { waitSecond: 1 } }],
    [false, { interlude: { allowHosts: ['nas.lan:8080'] } }],
  ];
  for (const [isGood, file] of cases) {
    const text = JSON.stringify(file);
    assert.equal(validate(file).valid, isGood, `the schema, on ${text}`);
    assert.equal((await backendComplaints(t, file)).length === 0, isGood, `the backend, on ${text}`);
  }
});
