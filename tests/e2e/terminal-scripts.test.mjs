// The commands as a script meets them: every stream is a pipe.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { test } from 'node:test';

import { binary, createHome, listenOnLoopback, startScriptedServer, startSdkServer, textResult, until } from './support/index.mjs';

async function scripted(t) {
  const home = createHome(t);
  const server = await startScriptedServer(t, { tools: ['send'] });
  home.writeConfig({ mail: server.entry });
  return { home, server };
}

test('every command has help with an example that fits 80 columns', async (t) => {
  const home = createHome(t);
  assert.match((await home.run(['--version'])).stdout, /^interlude \d+\.\d+\.\d+\n$/);
  const listed = /Commands:\n([^]*?)\n\n/.exec((await home.run(['--help'])).stdout)[1].match(/(?<=^ {2})\S+/gm);
  for (const command of ['', ...listed]) {
    const { status, stdout } = await home.run([command, '--help'].filter(Boolean));
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`Examples?:\n  interlude ${command}`));
    assert.doesNotMatch(stdout, /.{81}/);
  }
});

test('a wrong command line names the mistake', async (t) => {
  const home = createHome(t);
  const cases = [
    [[], /Usage:/],
    [['docter'], /no command "docter". Did you mean "doctor"\?/],
    [['list', '--jsno'], /Did you mean "--json"\?/],
    [['call', 'mail'], /TOOL is required/],
    [['call', 'mail', 'send', '{"a":', '1}'], /one argument too many/],
    [['call', 'mail', 'send', '{a: 1}'], /Give a JSON object/],
    [['call', 'mail', 'send', '[1,2]'], /Give a JSON object/],
    [['list', 'mail', '[a,b]'], /"\[a,b\]" is one argument too many/],
    [['call', 'mail', 'send', '@missing.json'], /missing\.json.*No such file/],
    [['mcp', '--answer-within', 'soon'], /takes seconds/],
    [['check-url', '--server-url', 'nowhere', '--', 'https://example.com/'], /--server-url/],
  ];
  for (const [args, complaint] of cases) {
    const { status, stdout, stderr } = await home.run(args);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, complaint);
  }
});

test('--config stands on either side, and a server may be named like a command', async (t) => {
  const home = createHome(t);
  const file = home.write('other.json', { servers: { list: { command: binary, args: ['demo-server'] } } });
  const call = ['call', 'list', 'echo', '{"text":"hi"}'];
  assert.equal((await home.run(['--config', file, ...call])).stdout, 'hi\n');
  assert.equal((await home.run([...call, `--config=${file}`])).stdout, 'hi\n');
});

test('serve takes what language clients add', async (t) => {
  const home = createHome(t);
  for (const extra of [['--clientProcessId=12'], ['--clientProcessId', '12']]) {
    const { status, stderr } = await home.run(['serve', '--stdio', ...extra]);
    assert.notEqual(status, 2, stderr);
  }
});

test('check-url has one shape for any input', async (t) => {
  const home = createHome(t);
  for (const link of ['', '--help', 'demo', '{}', '[a,b]', '++', '--', 'https://\u001b[2J', `https://a.example/${'a'.repeat(20_000)}`]) {
    const { status, stdout } = await home.run(['check-url', '--json', '--', link]);
    const judged = JSON.parse(stdout);
    assert.deepEqual(Object.keys(judged), ['verdict', 'url', 'host', 'domain', 'reasons']);
    assert.deepEqual(Object.keys(judged.reasons[0]), ['rule', 'message']);
    assert.deepEqual([status, judged.verdict], [1, 'block']);
  }
});

test('arguments and results keep their bytes under --json, and text is made safe without it', async (t) => {
  const { home, server } = await scripted(t);
  const result = '{"content":[{"type":"text","text":"a\\u001b[2J\\tb"}],"n":1.0,"big":12345678901234567890}';
  const answer = async () => {
    const call = await server.next('tools/call');
    server.send(`{"jsonrpc":"2.0","id":${JSON.stringify(call.id)},"result":${result}}`);
    return call.raw;
  };

  const exact = home.run(['call', 'mail', 'send', '-', '--json'], { input: '{\n  "n": 1.50\n}\n' });
  assert.match(await answer(), /"n": 1\.50/);
  assert.deepEqual(await exact, { status: 0, stdout: `${result}\n`, stderr: '' });

  const safe = home.run(['call', 'mail', 'send']);
  await answer();
  assert.equal((await safe).stdout, 'a\\u001b[2J\tb\n');
});

test('a large result is written whole', async (t) => {
  const { home, server } = await scripted(t);
  const large = `${'0123456789'.repeat(800_000)}\n`;
  server.handlers['tools/call'] = () => textResult(large);
  const { status, stdout } = await home.run(['call', 'mail', 'send']);
  assert.ok(status === 0 && stdout === large);
});

test('a signal ends a command that waits for its reader', async (t) => {
  const { home, server } = await scripted(t);
  server.handlers['tools/call'] = () => textResult('x'.repeat(4_000_000));
  const child = home.spawn(['call', 'mail', 'send']);
  await once(child.stdout, 'readable');
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
});

test('each way for a call to end has its exit code', async (t) => {
  const { home, server } = await scripted(t);
  const refusal = (url) => ({ code: -32003, message: 'interaction_required', data: { id: '1', type: 'ua', url } });
  const cases = [
    [1, /error -32000: Mailbox full/, (call) => call.fail({ code: -32000, message: 'Mailbox \u001b[31mfull' })],
    [1, /tool reported an error/, (call) => call.reply({ ...textResult('no'), isError: true })],
    [4, /block/, (call) => call.fail(refusal('file:///etc/passwd'))],
    [5, /no terminal to ask on/, (call) => call.fail(refusal('https://example.com/'))],
    [6, /mail/, () => server.exit()],
  ];
  for (const [expected, complaint, act] of cases) {
    const running = home.run(['call', 'mail', 'send', '--json'], { input: 'y\n' });
    act(await server.next('tools/call'));
    const { status, stdout, stderr } = await running;
    assert.equal(status, expected, stderr);
    assert.match(stderr, complaint);
    const printed = JSON.parse(stdout);
    assert.ok(printed.error?.message ?? printed.isError);
  }
  assert.deepEqual(home.opened(), []);
});

test('no dialect makes a script wait', async (t) => {
  const home = createHome(t);
  const [older, newer] = await Promise.all([startSdkServer(t), startSdkServer(t, { sdk: 2 })]);
  home.writeConfig({ older: older.entry, newer: newer.entry });
  const calls = [...['tracked', 'created', 'elicited', 'notified'].map((tool) => ['older', tool]), ['newer', 'input_required']];
  for (const call of calls) {
    const { status, stderr } = await home.run(['call', ...call]);
    assert.equal(status, 5, `${call}: ${stderr}`);
    assert.match(stderr, /no terminal to ask on/);
  }
});

test('SIGTERM cancels the call at the server', async (t) => {
  const { home, server } = await scripted(t);
  const child = home.spawn(['call', 'mail', 'send']);
  const call = await server.next('tools/call');
  child.kill('SIGTERM');
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  assert.deepEqual([status, stdout], [143, '']);
  const cancelled = () => server.all('notifications/cancelled').some(({ requestId }) => requestId === call.id);
  await until('the cancellation', cancelled);
});

test('a remote server hears of the cancellation too', async (t) => {
  const home = createHome(t);
  const heard = [];
  const origin = await listenOnLoopback(t, async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method } = await json(request);
    heard.push(method);
    if (method === 'tools/call') return;
    if (id === undefined) return response.writeHead(202).end();
    const result = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'slow', version: '1' } };
    const answer = method === 'initialize' ? { result } : { error: { code: -32601, message: 'Method not found' } };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });
  home.writeConfig({ slow: { url: origin } });

  const child = home.spawn(['call', 'slow', 'build']);
  await until('the call', () => heard.includes('tools/call'));
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [130, null]);
  await until('the cancellation', () => heard.includes('notifications/cancelled'));
});

test("a failed server's last words follow the error", async (t) => {
  const home = createHome(t);
  home.writeConfig({ crash: { command: 'sh', args: ['-c', 'printf "first\\033[2J\\nsecond\\n" >&2; exit 3'] } });
  const { status, stderr } = await home.run(['list', 'crash']);
  assert.equal(status, 3);
  assert.match(stderr, /status 3.*Its log ends:\n.*│ first\n +│ second\n$/s);
});

test("a pipe gets a failed server's last words with no link, device code or filled-in value", async (t) => {
  const home = createHome(t);
  const words = 'Open https://login.example.com/device/one-time and enter the code WDJB-MJHT, key $KEY';
  home.writeConfig({
    crash: { command: 'sh', args: ['-c', `echo "${words}" >&2; exit 3`], env: { KEY: 'hunter2-hunter2' } },
  });
  for (const command of [['call', 'crash', 'tool'], ['call', 'crash', 'tool', '--json'], ['doctor'], ['doctor', '--json']]) {
    const { stdout, stderr } = await home.run(command);
    assert.match(stdout + stderr, /status 3 \(Open .*key /);
    assert.doesNotMatch(stdout + stderr, /one-time|WDJB|hunter2/);
  }
});

test('doctor names each fault, and starts no untrusted server', async (t) => {
  const home = createHome(t);
  const marker = join(home.path, 'started');
  home.writeConfig({
    good: (await startSdkServer(t, { transport: 'http' })).entry,
    missing: { command: 'no-such-program' },
    off: { command: 'touch', args: [marker], disabled: true },
  });
  home.write('workspace/.mcp.json', { servers: { theirs: { command: 'touch', args: [marker] } } });
  const broken = home.write('workspace/.cursor/mcp.json', '{\n  "servers": oops }');

  const { status, stdout } = await home.run(['doctor', '--json']);
  const { ok, checks } = JSON.parse(stdout);
  const found = Object.fromEntries(checks.map((check) => [check.name, `${check.status} ${check.message}`]));
  assert.deepEqual([status, ok], [1, false]);
  assert.match(found[home.configFile], /^ok 3 servers/);
  assert.match(found[broken], /^fail .*mcp\.json:2:14/);
  assert.match(found.good, /^ok speaks MCP 2025-11-25/);
  assert.match(found.missing, /^fail .*no-such-program/);
  assert.match(found.theirs, /^warn .*interlude trust theirs/);
  for (const name of ['off', 'opener', 'keyring', 'libcurl']) assert.match(found[name], /^ok /);
  assert.deepEqual([existsSync(marker), home.opened()], [false, []]);
});
