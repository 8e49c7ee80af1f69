// The one workbench that the suites share, as starting one takes a quarter of a minute.
import { rmSync } from 'node:fs';
import { after, afterEach, before } from 'node:test';

import { startScriptedServer, startSdkServer, until } from '../../../e2e/support/index.mjs';
import { Workbench } from './workbench.mjs';

/** @type {Workbench} */
export let bench;

let serverCount = 0;

/** Call it within a `describe`: outside one, `after` would wait for the workbench to end by itself. */
export function shareWorkbench(options) {
  before(async () => {
    bench = await Workbench.start(options);
    // A tree that changes while VS Code first draws it can keep rows that have nothing behind them.
    await bench.complete('interlude.servers.focus');
    await bench.page.getByText('No server is asking or waiting for you').waitFor();
    await bench.tidy();
    await bench.complete('interlude.refresh');
  });
  afterEach(async (t) => {
    await bench.keepScreenshot(`${t.passed ? 'end' : 'FAILED'} ${t.name}`);
    // Taking the servers away ends whatever a test left open.
    bench.home.writeConfig({});
    await bench.status(/is (asking|waiting)/).first().waitFor({ state: 'detached' });
    await bench.tidy();
  });
  after(() => bench?.stop());
}

/** Makes it the user's only server, under a `name` that no earlier test has left on the screen. */
export async function configure(server, extra) {
  server.name = `server${++serverCount}`;
  await bench.useServers({ [server.name]: { ...server.entry, ...extra } });
  return server;
}

/** Writes a file of servers in the workspace, for this test alone. */
export function workspaceFile(t, name, content) {
  const file = bench.home.write(`workspace/${name}`, content);
  // A deleted file's servers stay for a few seconds. Their leaving would redraw the view during the
  // next test, and VS Code loses a click on a row that is being redrawn.
  t.after(async () => {
    rmSync(file);
    bench.home.writeConfig({});
    await until(`the servers of ${name} to leave`, async () => (await bench.api('servers')).length === 0);
  });
  return file;
}

export async function sdkServer(t, options) {
  return configure(await startSdkServer(t, options));
}

export async function scriptedServer(t, options) {
  return configure(await startScriptedServer(t, options));
}

/**
 * A server that refuses its tool `send` with this link and message, and the call to it. The link
 * goes to the home's recording opener, never to the browser.
 */
export async function refusedWith(t, url, message = 'Please go on.') {
  // Not "system": VS Code points its extensions' $BROWSER back at the window.
  const server = await configure(await startScriptedServer(t, { tools: ['send'] }), { openWith: [bench.home.env.BROWSER] });
  const elicitations = [{ mode: 'url', elicitationId: 'one', url, message }];
  server.handlers['tools/call'] = () => Promise.reject({ code: -32042, message: 'Refused', data: { elicitations } });
  server.call = bench.api('callTool', server.name, 'send');
  return server;
}

/** Restarts the backend as from a VS Code that has these variables. `null` unsets one. */
export async function restartWith(t, variables) {
  const change = (changes) =>
    bench.inExtension(async (vscode, changes) => {
      const before = Object.fromEntries(Object.keys(changes).map((name) => [name, process.env[name] ?? null]));
      for (const [name, value] of Object.entries(changes)) {
        if (value === null) delete process.env[name];
        else process.env[name] = value;
      }
      await vscode.commands.executeCommand('interlude.restartBackend');
      return before;
    }, changes);
  const before = await change(variables);
  t.after(() => change(before));
}

export function untilState(name, state) {
  return until(`${name} to be ${state}`, async () =>
    (await bench.api('servers')).some((server) => server.name === name && server.state === state),
  );
}

export const gone = (locator) => locator.filter({ visible: true }).first().waitFor({ state: 'detached' });
