import assert from 'node:assert/strict';
import { test } from 'node:test';

import { startScriptedServer, until } from '../../../e2e/support/index.mjs';
import { deviceCode, deviceCodeResult, startOwnSignIn } from '../../support/caught-links.mjs';
import { bench, configure, scriptedServer } from '../support/shared.mjs';

const waits = 'is waiting for you';

export function caughtLinks() {
  test('the prompt says how the link came, and the code is shown large, ready to copy', async (t) => {
    const server = await configure(await startScriptedServer(t, { tools: ['login'] }), { openWith: [bench.home.env.BROWSER] });
    server.handlers['tools/call'] = () => deviceCodeResult;
    await bench.api('callTool', server.name, 'login');
    const prompt = new RegExp(`put this link in a tool's answer\\..*Code to enter there: ${deviceCode}`);
    await bench.toast(prompt).waitFor();
    await bench.keepScreenshot('device code prompt');
    await bench.press(prompt, 'Open');

    const code = bench.webview().getByText(deviceCode, { exact: true });
    await until('the code to be large', () => code.evaluate((shown) => parseFloat(getComputedStyle(shown).fontSize) > 30).catch(() => false));
    await bench.press(new RegExp(`${waits}.*${deviceCode}`), 'Copy Code');
    await until('the code on the clipboard', async () => (await bench.clipboard()) === deviceCode);
  });

  test("a server's own sign-in is finished by pasting its address", async (t) => {
    const server = await scriptedServer(t, { tools: ['send'] });
    const { result, address, redirects } = await startOwnSignIn(t);
    server.handlers['tools/call'] = () => result;
    await bench.api('callTool', server.name, 'send');
    await bench.press('accounts.example.com', 'Copy Link');
    await bench.press(waits, 'Paste Address…');
    await bench.type('The address at which', address);
    assert.equal(await until('the redirect', () => redirects[0]), '/callback?code=c2&state=s1');
  });
}
