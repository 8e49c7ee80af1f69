// What needs tools that only Linux has here: tmux for a console, and openssl for certificates.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { approve, binary } from '../../e2e/support/index.mjs';
import { startTerminal } from '../../e2e/support/terminal.mjs';
import { createAuthority, listenWithTls } from '../../e2e/support/tls.mjs';
import { createWineHome, inWine } from '../support/wine.mjs';

test('in a console the demo asks, and opens the default browser', async (t) => {
  const home = createWineHome(t);
  const recorder = home.write('opener.cjs', 'require("fs").appendFileSync(__dirname + "/opened", process.argv[2] + "\\n");');
  const handler = `"${inWine(process.env.WINDOWS_NODE)}" "${inWine(recorder)}" "%1"`;
  assert.equal((await home.wine('reg', 'add', 'HKCR\\http\\shell\\open\\command', '/ve', '/f', '/d', handler)).status, 0);

  const terminal = await startTerminal(t, home);
  await terminal.run(`wine '${binary}' demo`);
  await terminal.shows('│ Approve the demo page');
  await terminal.shows('Open 127.0.0.1?');
  await new Promise((resolve) => setTimeout(resolve, 1000)); // A prompt ignores keys that come at once.
  await terminal.enter('y');
  await approve(await home.nextOpened());
  assert.equal(await terminal.status(), 0);
  assert.match(await terminal.text(), /Your inbox has 3 messages/);
});

test('Ctrl-C cancels', async (t) => {
  const terminal = await startTerminal(t, createWineHome(t));
  await terminal.run(`wine '${binary}' demo`);
  await terminal.shows('Open 127.0.0.1?');
  await terminal.press('C-c');
  assert.equal(await terminal.status(), 130);
});

test('Schannel trusts the authority in caFile, and no other', async (t) => {
  const home = createWineHome(t);
  const [ours, other] = [await createAuthority(home, 'ours'), await createAuthority(home, 'other')];
  let requests = 0;
  const server = await listenWithTls(t, await ours.issue('IP:127.0.0.1,DNS:localhost'), (request, response) => {
    requests += 1;
    response.writeHead(418).end();
  });
  const call = ({ file }) => {
    const entry = { url: server.origin.replace('127.0.0.1', 'localhost'), caFile: inWine(file) };
    return home.wine(binary, '--config', inWine(home.writeConfig({ docs: entry })), 'call', 'docs', 'echo');
  };
  assert.match((await call(other)).stderr, /certificate of localhost:\d+ is not trusted/);
  assert.equal(requests, 0);
  assert.match((await call(ours)).stderr, /418/);
});
