// A second workbench, as code-server comes: workspace trust is on, and the workspace is remote, so
// the browser reaches its ports only where VS Code forwards them.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { startGuardedServer } from '../../e2e/support/guarded-server.mjs';
import { listenOnLoopback, startScriptedServer, textOf } from '../../e2e/support/index.mjs';
import { finishDemo } from './support/demo.mjs';
import { bench, configure, shareWorkbench, untilState } from './support/shared.mjs';

describe('VS Code as code-server comes', () => {
  shareWorkbench({
    workspaceTrust: true,
    forwardPorts: true,
    prepare(home) {
      home.writeConfig({ mine: { command: 'a' } });
      home.write('workspace/.mcp.json', { mcpServers: { theirs: { command: 'b' } } });
      home.write('workspace/.vscode/settings.json', { 'interlude.path': './theirs', 'interlude.configFile': './.mcp.json' });
    },
  });

  test("Restricted Mode keeps the workspace's servers and settings out until it is trusted", async () => {
    await bench.complete('interlude.servers.focus');
    await bench.row('Servers', 'mine').waitFor();
    assert.deepEqual(await bench.api('servers'), [{ name: 'mine', state: 'stopped' }]);

    await bench.row('Servers', 'Restricted Mode').click();
    await bench.page.locator('.workspace-trust-editor').getByRole('button', { name: /^Trust/ }).first().click();
    await untilState('theirs', 'untrusted');
    await untilState('mine', 'stopped');
  });

  test("a remote workspace's loopback link opens through a forwarded port, with its query intact", async (t) => {
    const requested = [];
    const origin = await listenOnLoopback(t, (request, response) => response.end(String(requested.push(request.url))));
    const rest = '/pay/a%2Fb?next=%2Fa%3Fb%3D1%26c%2B%23';
    const server = await configure(await startScriptedServer(t, { tools: ['pay'] }));
    bench.api('callTool', server.name, 'pay');
    await server.next('tools/call');
    server.request('elicitation/create', { mode: 'url', elicitationId: 'one', url: origin + rest, message: 'Pay.' });

    await bench.press('asks you to open a page', 'Open');
    const tab = await bench.nextTab();
    assert.equal(tab.url(), `${new URL(bench.page.url()).origin}/proxy/${new URL(origin).port}${rest}`);
    assert.equal(requested[0], rest);
    await tab.close();
  });

  test("a remote workspace's sign-in ends out of the browser's reach, and is finished by a paste", async (t) => {
    const server = await configure(await startGuardedServer(t));
    const call = bench.api('callTool', server.name, 'echo', { text: 'signed in' });
    await bench.press('asks you to sign in', 'Open');
    const tab = await bench.nextTab();
    await tab.getByText('Out of reach').waitFor();
    const address = tab.url();
    await tab.close();
    await bench.press('is waiting for you', 'Paste Address…');
    await bench.type('The address at which', address);
    assert.equal(textOf(await call), 'signed in');
  });

  test('VS Code finds no fault with the manifest', () => assert.deepEqual(bench.complaints, []));

  test('the walkthrough ends in the demo', async () => {
    await bench.run('welcome.showAllWalkthroughs');
    await bench.pick('Get Started with Interlude');
    const step = bench.page.locator('.getting-started-step').last();
    await step.click();
    await finishDemo(bench, () => step.getByRole('button', { name: 'Run the Demo', exact: true }).click());
  });
});
