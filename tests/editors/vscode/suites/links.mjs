import assert from 'node:assert/strict';
import { test } from 'node:test';

import { bench, gone, refusedWith } from '../support/shared.mjs';

const asks = 'asks you to open a page';

export function links() {
  test('a link too long for a notification is shown whole before it opens', async (t) => {
    const link = `https://accounts.example.com/authorize?state=${'0123456789%26'.repeat(150)}&end=1`;
    await refusedWith(t, link);
    await bench.toast(asks).waitFor();
    assert.equal(await bench.toast(asks).getByRole('button', { name: 'Open' }).count(), 0);
    await bench.press(asks, 'Review…');

    const page = bench.webview();
    assert.equal(await page.locator('.box').textContent(), link);
    assert.ok(await page.locator('.box').evaluate((box) => box.scrollWidth <= box.clientWidth));
    assert.equal(await page.locator('.destination strong').textContent(), 'example.com');
    await bench.keepScreenshot('long link');
    await bench.pressOnPage('Open');
    assert.equal(await bench.home.nextOpened(), link);
  });

  test('a look-alike host is warned of, and Enter is not a yes', async (t) => {
    const opened = bench.home.opened();
    const server = await refusedWith(t, 'https://xn--80ak6aa92e.com/login');
    await bench.toast('Warning:').waitFor();
    await bench.keepScreenshot('warning notification');
    await bench.press('Warning:', 'Review…');
    await bench.webview().locator('.alert.strong').waitFor();
    await bench.page.keyboard.press('Enter');
    await bench.keepScreenshot('warning page');
    await bench.pressOnPage('Decline');
    await assert.rejects(server.call, { data: { reason: 'declined' } });
    assert.deepEqual(bench.home.opened(), opened);
  });

  test("nothing in a server's message is clickable or drawn", async (t) => {
    const message = '[a](command:workbench.action.newWindow) <b>bold</b> <a href="#">b</a> $(zap) [open';
    await refusedWith(t, 'https://example.com/', message);
    await bench.toast('<b>bold</b>').waitFor();
    assert.equal(await bench.toast(asks).locator('.notification-list-item-message a').count(), 0);

    await bench.press(asks, 'Copy Link');
    const notice = bench.toast(/is waiting for you.*<b>bold<\/b>/);
    await notice.waitFor();
    const links = await notice.locator('.notification-list-item-message a').allTextContents();
    assert.deepEqual(links, ['Retry', 'Reopen', 'Copy Link', 'Details']);

    await bench.press('is waiting for you', 'Details');
    const quote = bench.webview().locator('blockquote');
    assert.match(await quote.textContent(), /<b>bold<\/b>/);
    assert.equal(await quote.locator('*').count(), 0);
  });

  test('a blocked link is an error, and raises no prompt', async (t) => {
    const server = await refusedWith(t, 'http://example.com/');
    await assert.rejects(server.call, (error) => error.data.reason === 'blocked');
    await bench.runTool(server.name, 'send');
    await bench.toast('allowHosts').waitFor();
    assert.equal(await bench.toast(asks).count(), 0);
  });

  test('a notification that outlives its question opens nothing', async (t) => {
    const opened = bench.home.opened();
    const server = await refusedWith(t, 'https://example.com/');
    await bench.toast(asks).hover();
    await bench.complete('interlude.question.decline');
    await gone(bench.status(`${server.name} is asking`));
    await bench.press(asks, 'Open');
    await bench.status('no longer open').waitFor();
    assert.deepEqual(bench.home.opened(), opened);
  });
}
