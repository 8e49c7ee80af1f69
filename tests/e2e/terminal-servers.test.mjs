// Adding, importing and removing servers, and using all that one offers, from a command line.
import assert from 'node:assert/strict';
import { readFileSync, realpathSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { createHome } from './support/index.mjs';

const everything = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-everything/dist/index.js'));
const serversOf = (home) => JSON.parse(readFileSync(home.configFile, 'utf8')).servers;

async function succeed(home, ...args) {
  const { status, stdout, stderr } = await home.run(args);
  assert.equal(status, 0, stderr);
  return stdout;
}

test('an added server takes key=value, and gives its resources and prompts', async (t) => {
  const home = createHome(t);
  await succeed(home, 'add', 'all', '--', process.execPath, everything, 'stdio');
  assert.match(await succeed(home, 'call', 'all', 'get-sum', 'a=2', 'b=-40'), /is -38/);
  assert.match(await succeed(home, 'call', 'all', 'echo', 'message=007'), /007/);

  const { resources, resourceTemplates } = JSON.parse(await succeed(home, 'read', 'all', '--json'));
  assert.ok(resourceTemplates.length > 0);
  assert.match(await succeed(home, 'read', 'all', resources[0].uri), /# /);
  assert.match(await succeed(home, 'prompt', 'all'), /args-prompt\n.*\n {2}\{city, state\?\}/);
  assert.match(await succeed(home, 'prompt', 'all', 'args-prompt', 'city=Oslo'), /Oslo/);
});

test('add keeps each word as it was given, and remove takes one server away', async (t) => {
  const home = createHome(t);
  const script = realpathSync(home.write('workspace/server.js', ''));
  await succeed(home, 'add', 'local', '-e', 'A=b=c', '-e', 'D=', '--', 'node', 'server.js', '--json', 'a b', '[x,y]', '', '--', 'list');
  await succeed(home, 'add', 'remote', '-H', 'X-Key: ${input:key}', '127.0.0.1:4000/mcp');
  assert.deepEqual(serversOf(home), {
    local: { command: 'node', args: [script, '--json', 'a b', '[x,y]', '', '--', 'list'], env: { A: 'b=c', D: '' } },
    remote: { type: 'http', url: 'http://127.0.0.1:4000/mcp', headers: { 'X-Key': '${input:key}' } },
  });
  assert.match(await succeed(home, 'secret', 'list'), /^key +not set/);

  assert.match((await home.run(['add', 'local', 'other'])).stderr, /already/);
  assert.match((await home.run(['remove', 'locla'])).stderr, /Did you mean "local"/);
  await succeed(home, 'remove', 'local');
  assert.deepEqual(Object.keys(serversOf(home)), ['remote']);
});

test('import lists first, and asks which file a name comes from', async (t) => {
  const home = createHome(t);
  const cursor = home.write('.cursor/mcp.json', { mcpServers: { mail: { command: 'from-cursor' }, notes: { command: 'n' } } });
  home.write('.claude.json', { mcpServers: { mail: { command: 'from-claude' }, chat: { command: 'c' } } });
  assert.match(await succeed(home, 'import'), /Claude Code.*\n {2}"mail", "chat"\nCursor/);
  assert.match((await home.run(['import', 'mail'])).stderr, /--from FILE/);
  await succeed(home, 'import', 'mail', '--from', cursor);
  await succeed(home, 'import', '--all');
  assert.deepEqual(serversOf(home), { mail: { command: 'from-cursor' }, chat: { command: 'c' }, notes: { command: 'n' } });
});
