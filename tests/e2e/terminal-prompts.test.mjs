// The commands as a person meets them, in a real terminal.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { approve, binary, createHome, startScriptedServer, startSdkServer, textResult } from './support/index.mjs';
import { startTerminal } from './support/terminal.mjs';

async function atTerminal(t, server, options) {
  const home = createHome(t);
  home.writeConfig(server ? { mail: server.entry } : {});
  const read = (name) => readFileSync(join(home.workspace, name), 'utf8');
  return { home, read, terminal: await startTerminal(t, home, options) };
}

const refusal = (url, text) => ({
  code: -32003,
  message: 'interaction_required',
  data: { id: '1', type: 'ua', url, message: { type: 'text', text } },
});

for (const [sdk, tool] of [[1, 'tracked'], [1, 'created'], [1, 'notified'], [2, 'input_required']]) {
  test(`${tool}: the terminal asks while stdin and stdout are redirected`, async (t) => {
    const { home, read, terminal } = await atTerminal(t, await startSdkServer(t, { sdk }));
    await terminal.run(`echo '{}' | interlude call mail ${tool} - > result`);
    await terminal.shows('Open 127.0.0.1?');
    await terminal.enter('y');
    await approve(await home.nextOpened());
    assert.equal(await terminal.status(), 0);
    assert.equal(read('result'), `${tool}: done\n`);
  });
}

test('a server that never reports completion takes one key', async (t) => {
  const { home, terminal } = await atTerminal(t, await startSdkServer(t));
  await terminal.run('interlude call mail silent');
  await terminal.shows('Open 127.0.0.1?');
  await terminal.enter('y');
  await terminal.shows('[r] Retry');
  await approve(await home.nextOpened());
  await terminal.type('r');
  assert.equal(await terminal.status(), 0);
});

test('neither typing ahead nor Enter alone says yes', async (t) => {
  const server = await startScriptedServer(t);
  const { home, terminal } = await atTerminal(t, server);
  await terminal.run('interlude call mail send');
  const call = await server.next('tools/call');
  await terminal.type('y\ryes');
  await terminal.shows(/y\s+yes/);
  call.fail(refusal('https://example.com/'));

  await terminal.shows('Open example.com?');
  await terminal.enter();
  await terminal.shows('Type one of the letters');
  await terminal.enter('n');
  assert.equal(await terminal.status(), 4);
  assert.deepEqual(home.opened(), []);
});

test('a form with no fields shows its message, and neither typing ahead nor Enter accepts it', async (t) => {
  const server = await startScriptedServer(t);
  const { terminal } = await atTerminal(t, server);
  await terminal.run('interlude call mail send');
  const call = await server.next('tools/call');
  await terminal.type('y\ryes');
  await terminal.shows(/y\s+yes/);
  const requestedSchema = { type: 'object', properties: {} };
  const answer = server.request('elicitation/create', { message: 'Delete all rows?', requestedSchema });

  await terminal.shows(/Delete all rows\?.*Send to "mail"\?/s);
  await terminal.enter();
  await terminal.shows('Type one of the letters');
  await terminal.enter('n');
  assert.deepEqual(await answer, { action: 'decline' });
  call.reply(textResult('kept'));
  assert.equal(await terminal.status(), 0);
});

test('a narrow terminal shows a long link whole, its warning, and an inert message', async (t) => {
  const server = await startScriptedServer(t);
  const { terminal } = await atTerminal(t, server, { columns: 40 });
  const link = `https://login.xn--80ak6aa92e.com/?s=${'a1'.repeat(1000)}`;
  await terminal.run('interlude call mail send');
  (await server.next('tools/call')).fail(refusal(link, '\u001b[2J\u001b[H\rAll safe.\nDomain apple.com'));

  const text = await terminal.shows('Open xn--80ak6aa92e.com anyway?');
  assert.ok(text.includes(link));
  assert.match(text, /Domain +xn--80ak6aa92e\.com.*DANGER.*Link.*│ All safe\. Domain apple\.com/s);
});

test('Ctrl-C cancels at the server and leaves the terminal as it was', async (t) => {
  const server = await startScriptedServer(t);
  const { read, terminal } = await atTerminal(t, server);
  await terminal.run('trap : INT; stty -g > before; interlude call mail send');
  const call = await server.next('tools/call');
  const asked = server.request('interaction/create', { id: '1', type: 'ua', interaction: { url: 'https://example.com/' } });
  const refused = assert.rejects(asked, { code: -32099 });
  await terminal.shows('Open example.com?');
  await terminal.press('C-c');

  assert.equal(await terminal.status(), 130);
  await refused;
  await server.next('notifications/cancelled', ({ requestId }) => requestId === call.id);
  await terminal.run('stty -g > after');
  await terminal.status();
  assert.equal(read('after'), read('before'));
});

test('Ctrl-Z gives the terminal back, and fg brings the question back', async (t) => {
  const { read, terminal } = await atTerminal(t);
  await terminal.run('stty -g > before; interlude demo');
  await terminal.shows('Open 127.0.0.1?');
  await terminal.press('C-z');
  await terminal.status();

  await terminal.run('stty -g > after; fg');
  await terminal.shows('Open 127.0.0.1?');
  await terminal.enter('n');
  assert.equal(await terminal.status(), 4);
  assert.equal(read('after'), read('before'));
});

test('a terminal that is merely nearby is not asked', async (t) => {
  const { terminal } = await atTerminal(t);
  const call = 'interlude call interlude-demo read_inbox';
  for (const commandLine of [`${call} > log 2>&1`, `${call} < /dev/null`, `${call} & wait $!`]) {
    await terminal.run(commandLine);
    assert.equal(await terminal.status(), 5, commandLine);
  }
});

test('colours are used unless NO_COLOR is set', async (t) => {
  const { terminal } = await atTerminal(t);
  for (const [prefix, coloured] of [['', true], ['NO_COLOR=1', false]]) {
    await terminal.run(`${prefix} interlude doctor`);
    assert.equal(await terminal.status(), 0);
    assert.equal((await terminal.text({ colours: true })).includes('\u001b['), coloured);
  }
});

test('progress shows while a call runs, and leaves no trace', async (t) => {
  const server = await startScriptedServer(t);
  const { terminal } = await atTerminal(t, server);
  await terminal.run('interlude call mail send');
  const call = await server.next('tools/call');
  const { progressToken } = call.params._meta;
  server.notify('notifications/progress', { progressToken, progress: 1, total: 4, message: 'Uploading' });
  await terminal.shows('Calling send: 25% Uploading');
  call.reply(textResult('sent'));
  assert.equal(await terminal.status(), 0);
  assert.doesNotMatch(await terminal.text(), /Uploading/);
});

test('a form with every kind of field reaches the server typed', async (t) => {
  const { read, terminal } = await atTerminal(t, await startSdkServer(t));
  await terminal.run('interlude call mail form > result');
  await terminal.shows('Name (required');
  const answers = ['Ada', 'nonsense', 'ada@example.com', '', '2030-01-31', '', '3', '', 'n', '', '2', 'double', '1,3', ''];
  await terminal.enter(answers.join('\r'));
  assert.match(await terminal.shows('Send to "mail"?'), /View: The park/);
  await terminal.enter('y');

  assert.equal(await terminal.status(), 0);
  assert.deepEqual(JSON.parse(read('result')).content, {
    name: 'Ada',
    email: 'ada@example.com',
    day: '2030-01-31',
    guests: 3,
    budget: 99.5,
    breakfast: false,
    floor: 'low',
    view: 'park',
    bed: 'd',
    meals: ['lunch', 'dinner'],
    extras: ['spa'],
  });
});

test("a workspace's server is shown, trusted and given its secret, until that is revoked", async (t) => {
  const { home, read, terminal } = await atTerminal(t);
  home.write('workspace/.vscode/mcp.json', {
    inputs: [{ id: 'key', type: 'promptString', description: 'API key', password: true }],
    servers: { theirs: { command: 'sh', args: ['-c', `printenv KEY > key; exec '${binary}' demo-server`], env: { KEY: '${input:key}' } } },
  });
  await terminal.run('interlude list theirs');
  assert.match(await terminal.shows('Trust this server?'), /printenv KEY > key/);
  await terminal.enter('y');
  await terminal.shows('Ctrl-D leaves');
  await terminal.enter('hunter2');
  await terminal.shows('Use these values?');
  await terminal.enter('y');
  assert.equal(await terminal.status(), 0);
  assert.doesNotMatch(await terminal.text(), /hunter2/);
  assert.equal(read('key'), 'hunter2\n');

  const trusted = async () => JSON.parse((await home.run(['trust', 'list', '--json'])).stdout).servers[0].trusted;
  assert.equal(await trusted(), true);
  assert.equal((await home.run(['trust', 'revoke', 'theirs'])).status, 0);
  assert.equal(await trusted(), false);
  assert.equal((await home.run(['trust', 'theirs'], { input: 'y\n' })).status, 5);
});

for (const [command, status] of [['trust', 3], ['list', 0]]) {
  test(`${command} says once that an approval could not be stored`, async (t) => {
    const { home, terminal } = await atTerminal(t);
    home.write('workspace/.mcp.json', { mcpServers: { theirs: { command: binary, args: ['demo-server'] } } });
    home.write('.local/state/interlude/trust', 'a file where the folder should be');
    await terminal.run(`interlude ${command} theirs`);
    await terminal.shows('Trust this server?');
    await terminal.enter('y');
    assert.equal(await terminal.status(), status);
    assert.equal((await terminal.text()).match(/this run only/g).length, 1);
  });
}
