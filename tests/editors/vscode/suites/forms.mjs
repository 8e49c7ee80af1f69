import assert from 'node:assert/strict';
import { test } from 'node:test';

import { textOf } from '../../../e2e/support/index.mjs';
import { bench, gone, scriptedServer, sdkServer } from '../support/shared.mjs';

const asks = 'asks you to fill in a form';

/** Narrows the review to one row, as a long form does not fit on the screen. */
async function pickInReview(label) {
  await bench.page.getByPlaceholder('Review the values').fill(label);
  await bench.pick(label);
}

async function askWith(t, message, properties) {
  const server = await scriptedServer(t, { tools: ['send'] });
  bench.api('callTool', server.name, 'send');
  await server.next('tools/call');
  const answer = server.request('elicitation/create', { message, requestedSchema: { type: 'object', properties } });
  await bench.toast(asks).waitFor();
  await bench.complete('notifications.clearAll');
  await bench.complete('interlude.interactions.focus');
  await bench.pressInRow(bench.row('Interactions', server.name), 'Fill In Form…');
  await bench.webview().getByText(message).waitFor();
  return { answer };
}

export function forms() {
  test('from the view, a form with no fields shows its message, and Enter does not accept it', async (t) => {
    const { answer } = await askWith(t, 'Delete all rows?', {});
    await bench.page.keyboard.press('Enter');
    await bench.keepScreenshot('form without fields');
    await bench.pressOnPage('Decline');
    assert.deepEqual(await answer, { action: 'decline' });

    await bench.tidy();
    const second = await askWith(t, 'Delete one row?', {});
    await bench.pressOnPage('Accept');
    assert.deepEqual(await second.answer, { action: 'accept', content: {} });
  });

  test("a stray Enter does not send a form's defaults", async (t) => {
    const yes = { type: 'boolean', default: true };
    const { answer } = await askWith(t, 'Delete all rows?', { sure: yes, forGood: yes });
    await bench.pressOnPage('Fill In…');
    await bench.choice('Send').getByText('Delete all rows?').waitFor();
    await bench.page.keyboard.press('Enter');
    await bench.pick('No');
    await bench.pick('Send');
    assert.deepEqual(await answer, { action: 'accept', content: { sure: false, forGood: true } });
  });

  test('every kind of field is asked, checked, reviewed and sent', async (t) => {
    const server = await sdkServer(t);
    const call = bench.api('callTool', server.name, 'form');
    await bench.press(/fill in a form.*Book a room/, 'Fill In…');
    await bench.type('As on your passport', 'Ada');
    await bench.choice('Guests').getByText('= 2').waitFor();
    await bench.keepScreenshot('form review');

    await pickInReview('Guests');
    await bench.type('Guests', '11');
    await bench.quickInput().locator('.monaco-inputbox.error').waitFor();
    await bench.keepScreenshot('form problem');
    await bench.page.keyboard.press('Backspace');
    await bench.page.keyboard.press('Enter');

    for (const [label, text] of [['Email', 'ada@example.com'], ['Day', '2030-01-31'], ['Budget', '12.25']]) {
      await pickInReview(label);
      await bench.type(label, text);
    }
    for (const [label, option] of [['Breakfast', 'No'], ['View', 'The park'], ['Bed', 'Double']]) {
      await pickInReview(label);
      await bench.pick(option);
    }
    await pickInReview('Meals');
    for (const meal of ['lunch', 'tea', 'dinner']) await bench.pick(meal);
    await bench.quickInput().getByRole('button', { name: 'OK' }).click();
    // Three are too many, so Send leads back to the field.
    await pickInReview('Send');
    await bench.pick('lunch');
    await bench.quickInput().getByRole('button', { name: 'OK' }).click();
    await pickInReview('Send');

    assert.deepEqual(JSON.parse(textOf(await call)), {
      action: 'accept',
      content: {
        ...{ name: 'Ada', email: 'ada@example.com', day: '2030-01-31', guests: 1, budget: 12.25, breakfast: false },
        ...{ floor: 'low', view: 'park', bed: 'd', meals: ['tea', 'dinner'], extras: ['spa'] },
      },
    });
  });

  test('Escape keeps the question and what was typed; Decline and Not Now answer', async (t) => {
    const server = await sdkServer(t);
    const first = bench.api('callTool', server.name, 'form');
    await bench.press(asks, 'Fill In…');
    await bench.type('As on your passport', 'Grace');
    await bench.choice('Send').waitFor();
    await bench.page.keyboard.press('Escape');
    await gone(bench.quickInput());

    await bench.runFromPalette('Interlude: Fill In Form…');
    await bench.choice('Name').getByText('Grace').waitFor();
    await pickInReview('Decline');
    assert.deepEqual(JSON.parse(textOf(await first)), { action: 'decline' });

    const second = bench.api('callTool', server.name, 'form');
    await bench.press(asks, 'Not Now');
    assert.deepEqual(JSON.parse(textOf(await second)), { action: 'cancel' });
  });

  test('a form that the server withdraws is taken down', async (t) => {
    const server = await scriptedServer(t, { tools: ['send'] });
    bench.api('callTool', server.name, 'send');
    await server.next('tools/call');
    const requestedSchema = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
    const { id } = server.request('elicitation/create', { message: 'Where to?', requestedSchema });
    await bench.press(asks, 'Fill In…');
    await bench.quickInput('city').waitFor();
    server.notify('notifications/cancelled', { requestId: id });
    await gone(bench.quickInput());
  });

  test("a config file's secret input is masked", async (t) => {
    const { entry } = await sdkServer(t);
    const inputs = [{ id: 'key', type: 'promptString', description: 'Your key', password: true }];
    bench.home.write(bench.home.configFile, { inputs, servers: { keyed: { ...entry, env: { KEY: '${input:key}' } } } });
    await bench.untilListed(['keyed']);
    const call = bench.api('callTool', 'keyed', 'echo', { text: 'started' });
    await bench.press('needs input', 'Fill In…');
    await bench.quickInput().locator('input[type=password]').waitFor();
    assert.doesNotMatch(await bench.quickInput().innerText(), /optional/);
    await bench.type('Your key', '');
    await bench.type('This is required', 'hunter2');
    await bench.choice('Use').waitFor();
    assert.doesNotMatch(await bench.quickInput().textContent(), /hunter2/);
    await bench.pick('Use');
    assert.equal(textOf(await call), 'started');
  });
}
