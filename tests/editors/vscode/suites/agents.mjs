import assert from 'node:assert/strict';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

import { approve, binary, startEditor, textOf, until } from '../../../e2e/support/index.mjs';
import { bench, gone, scriptedServer, sdkServer, workspaceFile } from '../support/shared.mjs';

export function agents() {
  test("chat's call to a gated tool raises our prompt and gets the retried result", async (t) => {
    const server = await sdkServer(t);
    const name = await until('chat to list the tool', () =>
      bench.inExtension(async (vscode, server) => {
        await vscode.commands.executeCommand('workbench.mcp.startServer', `interlude.interlude/${server}`);
        return vscode.lm.tools.find((tool) => tool.name.endsWith('_tracked'))?.name;
      }, server.name),
    );
    const result = bench.inExtension(async (vscode, name) => {
      const { content } = await vscode.lm.invokeTool(name, { input: {} });
      return content.map(({ value }) => value);
    }, name);
    // VS Code's own question, for a tool that does not say that it only reads.
    await bench.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Yes' }).click();

    await bench.press(/asks you to open a page.*A call from .*tracked.*Link:/, 'Open');
    await bench.approveNextTab();
    assert.deepEqual(await result, ['tracked: done']);
  });

  test("another editor's question is listed without a notification, and can be answered here", async (t) => {
    const server = await sdkServer(t);
    const other = await startEditor(bench.home, { adapter: {} });
    t.after(() => other.close());
    const call = other.callTool(server.name, 'tracked');
    await bench.complete('interlude.interactions.focus');
    const row = bench.row('Interactions', new RegExp(`${server.name}.*asking`));
    await row.waitFor();
    await bench.complete('notifications.showList');
    assert.equal(await bench.toast(server.name).count(), 0);
    await bench.complete('notifications.hideList');

    await row.click();
    await bench.pressOnPage('Copy Link');
    await bench.toast('is waiting for you').waitFor();
    await approve(await bench.clipboard());
    assert.equal(textOf(await call), 'tracked: done');
  });

  test('chat is not offered a server that VS Code runs itself', async (t) => {
    const file = workspaceFile(t, '.vscode/mcp.json', '{ /* Theirs. */ "servers": { "both": { "command": "a" } } }');
    await bench.useServers({ both: { command: 'a' }, ours: { command: 'b' }, off: { command: 'c', disabled: true } });
    await bench.run('workbench.mcp.listServer');
    await bench.choice('ours').waitFor();
    await bench.choice('both').first().waitFor();
    assert.deepEqual([await bench.choice('both').count(), await bench.choice('off').count()], [1, 0]);

    const gateway = { command: binary, args: ['mcp', '--server', 'ours'] };
    bench.home.write(file, { servers: { gateway } });
    await gone(bench.choice('ours'));
    bench.home.write(file, { servers: { gateway: { ...gateway, args: ['mcp', '--server=both'] } } });
    await bench.choice('ours').waitFor();

    await bench.configure('interlude.offerServersToChat', false);
    t.after(() => bench.configure('interlude.offerServersToChat', undefined));
    await gone(bench.choice('ours'));
  });

  test("terminals are given the backend's socket and its folder", async () => {
    const file = join(bench.home.path, 'environment');
    await bench.inExtension((vscode, file) => {
      const shellArgs = ['-c', 'printenv INTERLUDE_SOCKET PATH > "$0.new"; mv "$0.new" "$0"', file];
      vscode.window.createTerminal({ shellPath: '/bin/sh', shellArgs });
    }, file);
    await until('the terminal to run', () => existsSync(file));
    const [socket, path] = readFileSync(file, 'utf8').split('\n');
    assert.ok(statSync(socket).isSocket());
    assert.equal(path.split(':').at(-1), dirname(binary));
  });

  test('the exported API lists, notifies, fails and cancels', async (t) => {
    const server = await scriptedServer(t, { tools: ['send'] });
    const [tool] = await bench.api('list', server.name, 'tools');
    assert.deepEqual([tool.name, tool.schema], ['send', { type: 'object' }]);

    const failing = bench.api('request', server.name, 'tools/call', { name: 'send' });
    (await server.next('tools/call')).fail({ code: 7, message: 'No.', data: { why: 'late' } });
    await assert.rejects(failing, { code: 7, message: /No\./, data: { why: 'late' } });

    // The call is cancelled by the first notification that the extension hears.
    const cancelled = bench.inExtension(async (vscode, server) => {
      const api = vscode.extensions.getExtension('interlude.interlude').exports;
      const source = new vscode.CancellationTokenSource();
      let heard;
      const listener = api.onNotification((notification) => source.cancel((heard = notification)));
      const { code } = await api.callTool(server, 'send', {}, { token: source.token }).catch((error) => error);
      listener.dispose();
      return { code, heard };
    }, server.name);
    await server.next('tools/call');
    server.notify('notifications/resources/updated', { uri: 'mail://inbox' });
    assert.deepEqual(await cancelled, {
      code: -32800,
      heard: { server: server.name, method: 'notifications/resources/updated', params: { uri: 'mail://inbox' } },
    });
  });
}
