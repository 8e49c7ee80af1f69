// The questions that are not a server's link: forms, a config file's inputs, and trust.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { createHome, everyField, startSdkServer } from '../../e2e/support/index.mjs';
import { startNeovim } from './support/neovim.mjs';
import { withScriptedServer } from './support/setup.mjs';

async function showForm(t, requestedSchema, { message = 'Book a room.', ...size } = {}) {
  const { server, neovim } = await withScriptedServer(t, { rows: 50, ...size });
  await neovim.type(':Interlude call mail send<CR>');
  await server.next('tools/call');
  const answer = server.request('elicitation/create', { message, requestedSchema });
  await neovim.visit('fill it in');
  return { neovim, answer };
}

/** Presses a key on the row that has this text. */
const pressAt = (neovim, text, key = '<CR>') => neovim.type(`gg/\\V${text}<CR>${key}`);

async function enter(neovim, label, text) {
  await pressAt(neovim, label);
  await neovim.type(`<C-u>${text}<CR>`);
  await neovim.sees(new RegExp(`${label}\\*?: ${text}`));
}

test('every kind of field is filled in, checked, reviewed and sent', async (t) => {
  const { neovim, answer } = await showForm(t, everyField);
  await neovim.sees('Book a room.', 'As on your passport', 'Guests: 2', 'Breakfast: yes', '[x] Spa');
  await enter(neovim, 'Guests', '11');
  await neovim.type('r');
  await neovim.sees(/Name\*: \(empty\).* ! .* Guests: 11 .* ! /);

  await enter(neovim, 'Name', 'Zoë');
  await enter(neovim, 'Email', 'zoe@example.com');
  await enter(neovim, 'Web site', 'https://example.com');
  await enter(neovim, 'Day', '2030-01-02');
  await enter(neovim, 'Arrival', '2030-01-02T15:00:00Z');
  await enter(neovim, 'Guests', '3');
  await pressAt(neovim, 'Budget', 'x');
  await pressAt(neovim, 'Breakfast');
  for (const [label, option] of Object.entries({ View: 'The park', Bed: 'Double' })) {
    await pressAt(neovim, label);
    await neovim.pick(option);
    await neovim.sees(`${label}: ${option}`);
  }
  for (const option of ['dinner', 'lunch', 'Spa', 'Gym']) await pressAt(neovim, `] ${option}`);

  await neovim.type('r');
  await neovim.sees('Send these answers?', 'Meals: lunch, dinner');
  await neovim.type('e');
  await enter(neovim, 'Guests', '4');
  await neovim.type('r');
  await neovim.sees('Send these answers?', 'Guests: 4');
  await neovim.type('s');
  assert.deepEqual(await answer, {
    action: 'accept',
    content: {
      name: 'Zoë',
      email: 'zoe@example.com',
      site: 'https://example.com',
      day: '2030-01-02',
      arrival: '2030-01-02T15:00:00Z',
      guests: 4,
      breakfast: false,
      floor: 'low',
      view: 'park',
      bed: 'd',
      meals: ['lunch', 'dinner'],
      extras: ['gym'],
    },
  });
});

test('a form with no fields can be sent', async (t) => {
  const { neovim, answer } = await showForm(t, { type: 'object', properties: {} });
  await neovim.type('r');
  await neovim.sees('Accept these answers?');
  await neovim.type('s');
  assert.deepEqual(await answer, { action: 'accept', content: {} });
});

test('a form is not sent by Enter, nor before its whole message has been on screen', async (t) => {
  const message = `Delete all rows? ${'Think. '.repeat(48)}There is no undo.`;
  const { neovim, answer } = await showForm(t, { type: 'object', properties: { sure: { type: 'boolean' } } }, { message, rows: 14, columns: 40 });
  await neovim.sees('Delete all rows?', 'Space read the rest');
  await neovim.type('<CR><CR>sr');
  await neovim.sees('There is no undo.', 'r review');
  await neovim.type('D');
  assert.deepEqual(await answer, { action: 'decline' });
});

for (const [key, action] of Object.entries({ D: 'decline', N: 'decline', L: 'cancel' })) {
  test(`${key} in a form sends "${action}", and nothing that was entered`, async (t) => {
    const { neovim, answer } = await showForm(t, everyField);
    await enter(neovim, 'Name', 'Zoë');
    await neovim.type(key);
    assert.deepEqual(await answer, { action });
  });
}

test('a secret input reaches its server, and never the screen or the history', async (t) => {
  const home = createHome(t);
  const { entry } = await startSdkServer(t);
  const record = 'printf %s "$TOKEN" > token; exec "$@"';
  home.write(home.configFile, {
    inputs: [{ id: 'token', type: 'promptString', description: 'API token', password: true }],
    servers: {
      mail: {
        command: 'sh',
        args: ['-c', record, 'sh', entry.command, ...entry.args],
        env: { TOKEN: '${input:token}' },
      },
    },
  });
  const neovim = await startNeovim(t, home);
  await neovim.type(':Interlude call mail echo {"text": "it works"}<CR>');
  await neovim.visit('fill it in');
  await neovim.type('r');
  await neovim.sees('token*: (empty)', '! This is required.');
  await neovim.type('<CR>hunter2');
  await neovim.sees('*******');
  await neovim.type('<CR>');
  await neovim.sees('••••••••');
  await neovim.type('r');
  await neovim.sees('Use these answers?', '••••••••');
  assert.ok(!neovim.shows('hunter2'));
  await neovim.type('s');
  await neovim.sees(/mail\/echo .* it works/);
  assert.deepEqual(await neovim.lua('return vim.fn.readfile("token")'), ['hunter2']);
  assert.equal(await neovim.lua('return vim.fn.histget("input")'), '');

  await neovim.type(':Interlude reload<CR>');
  await neovim.sees('The backend has restarted.');
  await neovim.type(':Interlude start mail<CR>');
  await neovim.sees('mail is running.');
  await neovim.type(':Interlude forget mail<CR>');
  await neovim.sees('mail will ask for its inputs again.');
  await neovim.type(':Interlude start mail<CR>');
  await neovim.sees('needs input');
});

test("a workspace's server is shown whole, and runs only while it is trusted", async (t) => {
  const home = createHome(t);
  const server = await startSdkServer(t);
  home.write('project/.mcp.json', { mcpServers: { notes: { ...server.entry, env: { MODE: 'careful' } } } });
  const neovim = await startNeovim(t, home, { rows: 40 });
  await neovim.until('vim.env.INTERLUDE_SOCKET');
  await neovim.type(`:cd ${join(home.path, 'project')}<CR>:Interlude call notes echo {"text": "no"}<CR>`);
  await neovim.visit('answer');
  await neovim.sees('.mcp.json', 'MODE', 'careful');
  await neovim.type('d');
  await neovim.sees('is not trusted');
  assert.deepEqual(server.calls, []);

  await neovim.type(':Interlude trust<CR>');
  await neovim.pick('notes');
  await neovim.answer('t');
  await neovim.sees('notes is trusted and running.');

  await neovim.type(':Interlude revoke<CR>');
  await neovim.pick('notes');
  await neovim.sees('notes is no longer trusted.');
  await neovim.type(':Interlude call notes echo {"text": "again"}<CR>');
  await neovim.sees(':Interlude to answer');
  assert.deepEqual(server.calls, []);
});
