import assert from 'node:assert/strict';
import { test } from 'node:test';

import { approve, startSdkServer, textOf, until } from '../../../e2e/support/index.mjs';
import { finishDemo } from '../support/demo.mjs';
import { bench, configure, gone, sdkServer } from '../support/shared.mjs';

const asks = 'asks you to open a page';
const waits = 'is waiting for you';
const declined = { code: -32803, data: { reason: 'declined' } };

/** Whether each of these phrases is drawn at the start of a row of the notification. */
function rowStarts(toast, phrases) {
  return toast.locator('.notification-list-item-message').evaluate((message, phrases) => {
    const text = document.createTreeWalker(message, NodeFilter.SHOW_TEXT).nextNode();
    const leftOf = (offset) => {
      const range = new Range();
      range.setStart(text, offset);
      range.setEnd(text, offset + 1);
      return range.getBoundingClientRect().left;
    };
    return phrases.map((phrase) => leftOf(text.data.indexOf(phrase)) === leftOf(0));
  }, phrases);
}

export function consent() {
  test('the demo finishes by itself', () => finishDemo(bench));

  test('a refused call asks, opens the exact link, shows the wait and is retried', async (t) => {
    const server = await sdkServer(t);
    await bench.runTool(server.name, 'tracked');
    const prompt = await bench.toast(asks).locator('.notification-list-item-message').textContent();
    assert.match(prompt, new RegExp(`^"${server.name}" ${asks} at 127.0.0.1.*Approve tracked to go on`));
    assert.equal(bench.tabs.length, 0);
    assert.deepEqual(await rowStarts(bench.toast(asks), ['Link:', 'The server says:']), [true, true]);
    await bench.keepScreenshot('consent');

    await bench.press(asks, 'Open');
    await bench.toast(/Waiting for approval.*Approve tracked to go on/).waitFor();
    const opened = await bench.approveNextTab();
    assert.match(opened, /&next=%2Fa%3Fb%3D1%26c%2B%23$/);
    assert.ok(prompt.split(/\s+/).includes(opened));

    assert.equal(await bench.editorText('tracked.txt'), 'tracked: done');
    assert.deepEqual(server.calls, ['tracked', 'tracked']);
    await gone(bench.toast(waits));
    await gone(bench.status(server.name));
  });

  test('a decline opens nothing and ends the call', async (t) => {
    const server = await sdkServer(t);
    await bench.runTool(server.name, 'tracked');
    await bench.press(asks, 'Decline');
    await bench.status('declined').waitFor();
    assert.deepEqual([server.calls, bench.tabs], [['tracked'], []]);
  });

  test('an opener that fails is neither a yes nor a no', async (t) => {
    const server = await configure(await startSdkServer(t), { openWith: ['false'] });
    const call = bench.api('callTool', server.name, 'tracked');
    await bench.press(asks, 'Open');
    await bench.press(/asks you to open a page.*false/, 'Copy Link');
    await bench.toast('Waiting for approval').waitFor();
    await approve(await bench.clipboard());
    assert.equal(textOf(await call), 'tracked: done');
  });

  test('a closed notification is no answer, and the status bar leads back to it', async (t) => {
    const server = await sdkServer(t);
    const call = bench.api('callTool', server.name, 'elicited');
    await bench.pressInRow(bench.toast(asks), /^Clear Notification/);
    await bench.status(`${server.name} is asking`).click();
    await bench.pressOnPage('Open');
    await bench.approveNextTab();
    assert.equal(textOf(await call), 'elicited: done');
    await gone(bench.page.getByRole('tab', { name: `Interlude: ${server.name}` }));
  });

  test("a press counts even if the page's script is slow to arrive", async (t) => {
    const server = await sdkServer(t);
    const call = bench.api('callTool', server.name, 'tracked');
    await bench.status(`${server.name} is asking`).click();
    await bench.webview().getByRole('button', { name: 'Decline' }).waitFor();
    await bench.tidy();

    const wasDelayed = await bench.delayWebviewFile('question.js');
    await bench.status(`${server.name} is asking`).click();
    await bench.pressOnPage('Decline');
    await gone(bench.status(`${server.name} is asking`));
    await assert.rejects(call, declined);
    assert.ok(await wasDelayed());
  });

  test('under Do Not Disturb the whole flow is within reach', async (t) => {
    await bench.complete('notifications.toggleDoNotDisturbMode');
    t.after(() => bench.complete('notifications.toggleDoNotDisturbMode'));
    const server = await sdkServer(t);
    const call = bench.api('callTool', server.name, 'silent');
    await bench.status(`${server.name} is asking`).click();
    await bench.page.getByRole('tab', { name: /^Interlude.*1 question to answer/ }).waitFor();
    assert.equal(await bench.toast(asks).count(), 0);

    await bench.pressOnPage('Copy Link');
    await bench.status(`${server.name} is waiting`).waitFor();
    await approve(await bench.clipboard());
    await bench.pressOnPage('Retry');
    assert.equal(textOf(await call), 'silent: done');
    assert.equal(bench.tabs.length, 0);
  });

  test('the waiting notice reopens, retries and cancels', async (t) => {
    const server = await sdkServer(t);
    const call = bench.api('callTool', server.name, 'tracked');
    await bench.press(asks, 'Open');
    const first = await bench.nextTab();
    await bench.toast('Waiting for approval').waitFor();
    await bench.press(waits, 'Reopen');
    const second = await bench.nextTab();
    assert.equal(second.url(), first.url());
    await Promise.all([first.close(), second.close()]);

    await bench.press(waits, 'Retry');
    await until('a second attempt', () => server.calls.length === 2);
    await bench.keepScreenshot('waiting');
    await bench.press(waits, 'Cancel');
    await assert.rejects(call, { ...declined, message: /^The user cancelled the wait/ });
  });

  test('coming back to the window retries a server that reports no completion', async (t) => {
    const server = await sdkServer(t);
    const call = bench.api('callTool', server.name, 'silent');
    await bench.press(asks, 'Copy Link');
    await bench.toast(waits).waitFor();
    await bench.setWindowFocus(false);
    await approve(await bench.clipboard());
    assert.equal(server.calls.length, 1);

    await bench.setWindowFocus(true);
    assert.equal(textOf(await call), 'silent: done');
  });

  test('the Interactions view opens, copies, retries and cancels', async (t) => {
    const server = await sdkServer(t);
    await bench.complete('interlude.interactions.focus');
    const row = (state) => bench.row('Interactions', new RegExp(`${server.name}.*${state}`));
    const call = bench.api('callTool', server.name, 'tracked');
    await bench.pressInRow(row('asking'), 'Review and Open Link');
    await bench.complete('notifications.clearAll');
    await bench.pressOnPage('Open');
    const tab = await bench.nextTab();
    await bench.pressInRow(row('Waiting for approval'), 'Copy Link');
    await until('the link on the clipboard', async () => (await bench.clipboard()) === tab.url());
    await tab.close();

    await bench.pressInRow(row('waiting'), 'Retry Waiting Call');
    await until('a second attempt', () => server.calls.length === 2);
    await bench.pressInRow(row('waiting'), 'Cancel Wait');
    await assert.rejects(call, declined);
    await gone(row(''));
  });

  test('no command says yes for the user', async (t) => {
    const server = await sdkServer(t);
    const call = bench.api('callTool', server.name, 'tracked');
    await bench.toast(asks).waitFor();
    await bench.complete('interlude.question.open');
    await bench.complete('interlude.question.copy');
    await bench.complete('notifications.clearAll');
    await bench.pressOnPage('Not Now');
    await assert.rejects(call, { ...declined, message: /^The user put off/ });
    assert.equal(bench.tabs.length, 0);
  });
}
