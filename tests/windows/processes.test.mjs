// How interlude.exe starts servers, and ends them.
import assert from 'node:assert/strict';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { startAgent } from '../e2e/support/agent.mjs';
import { startEditor, textOf, until } from '../e2e/support/index.mjs';
import { createWindowsHome, isRunning, serverEntry, serverScript } from './support/home.mjs';

const awkward = [
  ...['', 'a b', 'a&b', 'x & echo hi', 'a|b', '<a>', '^', '(a)', 'a=b;c,d', 'Zoë 张'],
  ...['100%', '%SystemRoot%', '%1', '!SystemRoot!', '"', 'say "a & b"', '{"a":"b&c"}', 'C:\\dir\\', 'C:\\my dir\\', 'a\\"b'],
];

async function ask(home, entry, tool = 'report') {
  home.writeConfig({ mail: entry });
  const editor = await startEditor(home);
  const answer = JSON.parse(textOf(await editor.callTool('mail', tool)));
  await editor.close();
  return answer;
}

test('a program gets each argument exactly', async (t) => {
  const args = [...awkward, 'two\nlines'];
  assert.deepEqual((await ask(createWindowsHome(t), serverEntry(...args))).args, args);
});

test('so does the program behind a batch file, which is found without its ending', async (t) => {
  const home = createWindowsHome(t);
  home.write('my tools/serve', '#!/bin/sh\n'); // npm puts one of these beside each.
  home.write('my tools/serve.cmd', `@"${process.execPath}" "${serverScript}" %*\r\n`);
  home.env.Path += `;${join(home.path, 'my tools')}`;
  // The cmd.exe of Wine 8, unlike Wine 10's and Windows', expands what it has already expanded. So
  // there a % can be followed only as far as the line that cmd.exe is given.
  const args = process.env.WINE_VERSION?.startsWith('wine-8.') ? awkward.filter((word) => !word.includes('%')) : awkward;
  assert.deepEqual((await ask(home, { command: 'serve', args })).args, args);
  const { env } = await ask(home, { command: 'serve', args: ['%SystemRoot%'] });
  assert.match(env.INTERLUDE_BATCH_LINE, /serve\.cmd" "%SystemRoot%"$/);
  await assert.rejects(ask(home, { command: 'serve', args: ['a\nb'] }), /batch file.*line break/);
});

test('npx starts a server, with cmd /c or without', async (t) => {
  const home = createWindowsHome(t);
  home.write(join(home.workspace, 'package.json'), {});
  home.write(join(home.workspace, 'node_modules/.bin/serve.cmd'), `@"${process.execPath}" "${serverScript}" %*\r\n`);
  home.write(join(home.workspace, 'node_modules/.bin/serve'), '');
  home.env.Path += `;${dirname(process.execPath)}`;
  const env = { npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  assert.deepEqual((await ask(home, { command: 'npx', args: ['serve', 'a b'], env })).args, ['a b']);
  assert.deepEqual((await ask(home, { command: 'cmd', args: ['/c', 'npx', 'serve', 'plain'], env })).args, ['plain']);
});

test('variables ignore case, and paths reach a server as Windows writes them', async (t) => {
  const home = createWindowsHome(t);
  home.env.Mixed_Case = 'ours';
  home.env.Replaced = 'ours';
  const entry = serverEntry('${workspaceFolder}${/}a', '${env:MIXED_case}', '${cmd:echo ${env:odd}}');
  home.env.ODD = 'a & b';
  const { args, env, cwd } = await ask(home, { ...entry, env: { REPLACED: 'its' } });
  assert.deepEqual(args, [join(home.workspace, 'a'), 'ours', '"a & b"']);
  assert.deepEqual(Object.entries(env).filter(([name]) => /^replaced$/i.test(name)), [['REPLACED', 'its']]);
  assert.equal(cwd, home.workspace);
  assert.equal((await ask(home, serverEntry(), 'roots')).roots[0].uri, pathToFileURL(home.workspace).href);
});

test('a value that would be code to cmd.exe is refused', async (t) => {
  const home = createWindowsHome(t);
  home.env.ODD = 'a" & echo "b';
  await assert.rejects(ask(home, serverEntry('${cmd:echo ${env:ODD}}')), /value with a quote/);
});

for (const [how, end] of [['leaves', (editor) => editor.close()], ['is killed', (editor) => editor.process.kill()]]) {
  test(`neither a server nor its child is left when Interlude ${how}`, async (t) => {
    const home = createWindowsHome(t);
    home.writeConfig({ mail: serverEntry() });
    const editor = await startEditor(home);
    const pids = JSON.parse(textOf(await editor.callTool('mail', 'linger')));
    assert.ok(pids.every(isRunning));
    await end(editor);
    await until('both to be gone', () => !pids.some(isRunning));
  });
}

test('a shared server outlives the agent that started it, and then ends', async (t) => {
  const home = createWindowsHome(t);
  home.writeConfig({ mail: { ...serverEntry(), shared: true } }, { idleSeconds: 1 });
  const pidSeenBy = async (agent) => JSON.parse(textOf(await agent.call('mail__report'))).pid;
  const first = await startAgent(home);
  const pid = await pidSeenBy(first);
  const second = await startAgent(home);
  assert.equal(await pidSeenBy(second), pid);
  first.process.kill();
  assert.equal(await pidSeenBy(second), pid);
  second.process.kill();
  await until('the server to end', () => !isRunning(pid));
});
