import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';

import { startSdkServer, textOf, textResult, until } from '../../../e2e/support/index.mjs';
import { bench, gone, scriptedServer, untilState, workspaceFile } from '../support/shared.mjs';

const row = (text) => bench.row('Servers', text);

export function servers() {
  test('the view starts a server, lists what it offers, follows changes and restarts it', async (t) => {
    const tools = ['send'];
    const capabilities = { tools: { listChanged: true }, resources: {}, prompts: {} };
    const server = await scriptedServer(t, { tools, capabilities });
    Object.assign(server.handlers, {
      'tools/call': () => textResult('sent'),
      'resources/list': () => ({ resources: [{ uri: 'mail://rules', name: 'rules' }] }),
      'resources/templates/list': () => ({ resourceTemplates: [{ uriTemplate: 'mail://folders/{name}', name: 'folder' }] }),
      'resources/read': ({ uri }) => ({ contents: [{ uri, text: uri === 'mail://rules' ? 'Be brief.' : uri }] }),
      'prompts/list': () => ({ prompts: [{ name: 'reply', arguments: [{ name: 'tone', required: true }] }] }),
      'prompts/get': (params) => ({ messages: [{ role: 'user', content: { type: 'text', text: `Be ${params.arguments.tone}.` } }] }),
    });
    await bench.complete('interlude.servers.focus');
    await row(`${server.name}stopped`).click();
    assert.equal(server.starts, 0);
    await row('Start to see its tools').click();
    await row(`${server.name}running · 2025-11-25`).waitFor();

    await bench.pressInRow(row('send'), 'Run Tool…');
    assert.equal(await bench.editorText('send.txt'), 'sent');
    // A click shows the tool, and runs nothing yet.
    await row('send').click();
    await bench.choice('Run').waitFor();
    assert.equal(server.all('tools/call').length, 1);
    await bench.pick('Run');
    await until('a second call', () => server.all('tools/call').length === 2);

    await row('Resources').click();
    await row('folder').click();
    await bench.type('name', 'a/b c');
    await bench.pick('Run');
    assert.equal(await bench.editorText('folder.txt'), 'mail://folders/a%2Fb%20c');
    await bench.pressInRow(row('rules'), 'Read Resource…');
    assert.equal(await bench.editorText('rules.txt'), 'Be brief.');
    await row('Prompts').click();
    await bench.pressInRow(row('reply'), 'Get Prompt…');
    await bench.type('tone', 'kind');
    await bench.pick('Run');
    assert.equal(await bench.editorText('reply.txt'), 'user:\nBe kind.');

    tools.push('archive');
    server.notify('notifications/tools/list_changed');
    await row('archive').waitFor();
    await bench.pressInRow(row(server.name), 'Restart Server');
    await until('a second start', () => server.starts === 2);
    await row('archive').waitFor();
  });

  test('a list that is slow to come holds up no other row', async (t) => {
    const server = await scriptedServer(t, {});
    const tools = Promise.withResolvers();
    server.handlers['tools/list'] = () => tools.promise;
    await bench.complete('interlude.servers.focus');
    await row(`${server.name}stopped`).click();
    await row('Start to see its tools').click();
    await row('Loading…').waitFor();

    await bench.useServers({ [server.name]: server.entry, newcomer: { command: 'a' } });
    await row('newcomer').waitFor();
    tools.resolve({ tools: [{ name: 'belated', inputSchema: { type: 'object' } }] });
    await row('belated').waitFor();
  });

  test('a server that fails shows its whole error and its log, and can be restarted', async () => {
    await bench.useServers({ broken: { command: 'sh', args: ['-c', 'echo "no licence found" >&2; exit 3'] } });
    await bench.complete('interlude.servers.focus');
    await bench.pressInRow(row('broken'), 'Start Server');
    await row(/^Restart$/).waitFor();
    const labels = row('').locator('.monaco-icon-label-container');
    assert.match((await labels.allTextContents()).join(' '), /The server "broken" exited with status 3 \(no licence found\)\. See its log/);
    assert.ok(await labels.evaluateAll((all) => all.every((label) => label.scrollWidth <= label.clientWidth)));
    await row(/exited|status 3/).first().click();
    const log = await bench.editorText('broken.log.txt');
    assert.match(log, /no licence found/);

    await bench.tidy();
    await bench.pressInRow(row('brokenfailed'), 'Restart Server');
    await bench.toast('exited with status 3').waitFor();
  });

  test('a server is added and removed without editing JSON, and a refusal keeps what was typed', async (t) => {
    const { entry } = await startSdkServer(t, { transport: 'http' });
    await bench.useServers({ taken: entry });
    await bench.runFromPalette('Interlude: Add Server…');
    const address = entry.url.replace('http://', '');
    await bench.type('(1/2)', address);
    await bench.type('(2/2)', 'taken');
    await bench.press('taken', 'Edit…');
    assert.equal(await bench.accept('(1/2)'), address);
    await bench.type('(2/2)', 'added');
    await row('added').waitFor();
    assert.equal(textOf(await bench.api('callTool', 'added', 'echo', { text: 'hello' })), 'hello');
    assert.deepEqual(await bench.iconsInRow(row('addedrunning')), ['Restart Server', 'Show Server Log']);

    await bench.runFromPalette('Interlude: Remove Server…');
    await bench.pick('taken');
    await bench.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Remove' }).click();
    await gone(row('taken'));
    assert.deepEqual(Object.keys(JSON.parse(readFileSync(bench.home.configFile, 'utf8')).servers), ['added']);
  });

  test("another tool's servers are imported", async (t) => {
    const file = bench.home.write('.cursor/mcp.json', { mcpServers: { wanted: { command: 'a' }, unwanted: { command: 'b' } } });
    t.after(() => rmSync(file));
    await bench.runFromPalette('Interlude: Import Servers…');
    await bench.pick('wanted');
    await bench.quickInput().getByRole('button', { name: 'OK' }).click();
    await row('wanted').waitFor();
    assert.deepEqual(Object.keys(JSON.parse(readFileSync(bench.home.configFile, 'utf8')).servers), ['wanted']);
  });

  test('a syntax error leads to its place, and the schema checks the file', async () => {
    bench.home.write(bench.home.configFile, '{\n  // Mine.\n  "servers": {,}\n}');
    await bench.complete('interlude.servers.focus');
    await row('mcp.json:3:15').click();
    assert.equal((await bench.editor('mcp.json')).language, 'jsonc');
    await bench.status('Ln 3, Col 15').waitFor();

    bench.home.writeConfig({}, { waitSeconds: 'long' });
    await bench.untilDiagnostic(/Expected "(number|integer)"/);
  });

  test("a workspace's server runs only after its whole entry is seen and trusted", async (t) => {
    const server = await startSdkServer(t);
    workspaceFile(t, '.mcp.json', { mcpServers: { theirs: { ...server.entry, env: { MODE: 'plain' } } } });
    await untilState('theirs', 'untrusted');
    const call = bench.api('callTool', 'theirs', 'echo', { text: 'trusted' });
    await bench.press('wants to use the server "theirs"', 'Review…');
    const entry = await bench.webview().locator('pre').textContent();
    for (const part of [server.entry.command, ...server.entry.args, 'MODE']) assert.ok(entry.includes(part), entry);
    await bench.keepScreenshot('trust page');
    assert.deepEqual(server.calls, []);
    await bench.pressOnPage('Trust');
    assert.equal(textOf(await call), 'trusted');

    await bench.run('interlude.revokeTrust');
    await bench.pick('theirs');
    await bench.quickInput().getByRole('button', { name: 'OK' }).click();
    await gone(bench.quickInput());
    await untilState('theirs', 'untrusted');
  });
}
