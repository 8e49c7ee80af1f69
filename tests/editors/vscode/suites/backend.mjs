import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, test } from 'node:test';

import { approve, binary, startSdkServer, textOf, until } from '../../../e2e/support/index.mjs';
import { bench, configure, gone, restartWith, sdkServer } from '../support/shared.mjs';

/** Has the extension start the backend through a script that leaves its process id. */
async function useKillableBackend() {
  const idFile = join(bench.home.path, 'backend-id');
  const script = `#!/bin/sh\necho $$ > "$0.id"; mv "$0.id" "${idFile}"\nexec "${binary}" "$@"\n`;
  const started = () => until('a backend', () => existsSync(idFile)).then(() => bench.api('servers'));
  rmSync(idFile, { force: true });
  await bench.configure('interlude.path', bench.home.write('killable', script, 0o755));
  await started();
  return async () => {
    await started();
    const id = Number(readFileSync(idFile, 'utf8'));
    assert.ok(id > 1);
    rmSync(idFile);
    process.kill(id, 'SIGKILL');
  };
}

/** A language server that says only which protocol it speaks. */
const otherProtocol = `#!${process.execPath}
import(${JSON.stringify(join(import.meta.dirname, '../../../e2e/support/peer.mjs'))}).then(({ Peer }) => {
  new Peer().connect(process.stdin, process.stdout, 'headers').handlers = {
    initialize: () => ({ capabilities: { experimental: { interlude: { protocol: 2 } } } }),
    shutdown: () => null,
    exit: () => process.exit(0),
  };
});`;

export function backend() {
  afterEach(async () => {
    await bench.configure('interlude.path', binary);
    await gone(bench.status('Interlude stopped'));
  });

  test('a crash says what was lost, restarts, and spends no old notification on a new link', async (t) => {
    const crash = await useKillableBackend();
    const server = await sdkServer(t);
    const lost = bench.api('callTool', server.name, 'tracked');
    // The corner has room for two or three notifications; the list has them all.
    await bench.complete('notifications.showList');
    await bench.toast('Approve tracked').waitFor();
    await crash();
    await bench.toast(`crashed and was restarted. Lost: 1 call to ${server.name} and 1 question`).waitFor();
    await assert.rejects(lost, /stopped before it answered/);

    // The new backend numbers its interactions from the start again.
    const call = bench.api('callTool', server.name, 'notified');
    await bench.pressInRow(bench.toast('crashed'), /^Clear Notification/);
    await bench.toast('Approve notified').waitFor();
    await bench.press('Approve tracked', 'Open');
    await bench.status('no longer open').waitFor();
    assert.equal(bench.tabs.length, 0);
    await bench.press('Approve notified', 'Open');
    await bench.approveNextTab();
    assert.equal(textOf(await call), 'notified: done');
    assert.deepEqual(server.calls, ['tracked', 'notified', 'notified']);
  });

  test('the fourth crash in a row is the last, until the user restarts it', async () => {
    const crash = await useKillableBackend();
    await bench.complete('notifications.showList');
    for (let count = 0; count < 4; count++) await crash();
    await bench.toast('crashed 4 times in 3 minutes and was not restarted').waitFor();
    await assert.rejects(bench.api('servers'), /not running/);
    await bench.complete('notifications.clearAll');
    await bench.status('Interlude stopped').click();
    await gone(bench.status('Interlude stopped'));
    assert.deepEqual(await bench.api('servers'), []);
  });

  const unusable = {
    'is missing': [undefined, /"\S+" was not found.*interlude\.path/],
    'exits at once': ['#!/bin/sh\nexit 1\n', /did not start as Interlude's backend/],
    'speaks another protocol': [otherProtocol, /speaks protocol 1, but "\S+" speaks protocol 2/],
  };
  for (const [fault, [script, message]] of Object.entries(unusable)) {
    test(`a binary that ${fault} is refused in one message`, async () => {
      const path = script ? bench.home.write('unusable', script, 0o755) : join(bench.home.path, 'missing');
      await bench.configure('interlude.path', path);
      await bench.toast(message).waitFor();
      await bench.status('Interlude stopped').waitFor();
      assert.equal(await bench.toast('').count(), 1);
    });
  }

  test('where no browser can open, the first choice is to copy and none is to open', async (t) => {
    const script = `#!/bin/sh\nunset BROWSER\nSSH_TTY=/dev/pts/0 exec "${binary}" "$@"\n`;
    await bench.configure('interlude.path', bench.home.write('over-ssh', script, 0o755));
    const server = await configure(await startSdkServer(t), { openWith: 'system' });
    bench.api('callTool', server.name, 'tracked');
    const prompt = bench.toast('asks you to open a page');
    await prompt.waitFor();
    assert.deepEqual(await prompt.locator('.monaco-button').allTextContents(), ['Copy Link', 'Decline', 'Not Now']);
    await bench.press('asks you to open a page', 'Copy Link');
    await bench.toast(/is waiting for you at \S+\s+Copy Link · Retry · Details/).waitFor();
    await bench.press('is waiting for you', 'Cancel');
    await gone(bench.status('is waiting'));
  });

  test("the desktop's own opener gets the exact link, and none of VS Code's variables", async (t) => {
    const opened = join(bench.home.path, 'opened-by-desktop');
    const browser = bench.home.write('browser', `#!/bin/sh\necho "$1 \${ELECTRON_RUN_AS_NODE-unset}" > "$0.new"; mv "$0.new" "${opened}"\n`, 0o755);
    bench.home.write('desktop/applications/browser.desktop', `[Desktop Entry]\nType=Application\nExec=${browser} %u\n`);
    bench.home.write('.config/mimeapps.list', '[Default Applications]\nx-scheme-handler/http=browser.desktop\n');
    await restartWith(t, { BROWSER: null, DISPLAY: ':99', XDG_DATA_HOME: join(bench.home.path, 'desktop'), ELECTRON_RUN_AS_NODE: '1' });

    const server = await configure(await startSdkServer(t), { openWith: 'system' });
    const call = bench.api('callTool', server.name, 'tracked');
    await bench.press('asks you to open a page', 'Open');
    await until('the browser', () => existsSync(opened));
    const [link, variable] = readFileSync(opened, 'utf8').trim().split(' ');
    assert.match(link, /&next=%2Fa%3Fb%3D1%26c%2B%23$/);
    assert.deepEqual([variable, bench.tabs], ['unset', []]);
    await approve(link);
    assert.equal(textOf(await call), 'tracked: done');
  });

  test('interlude.configFile names the only file that is read', async (t) => {
    await bench.useServers({ usual: { command: 'a' } });
    bench.home.write('other.json', { servers: { other: { command: 'b' } } });
    await bench.configure('interlude.configFile', '~/other.json');
    t.after(() => bench.configure('interlude.configFile', undefined));
    await bench.untilListed(['other']);
    assert.deepEqual(await bench.api('servers'), [{ name: 'other', state: 'stopped' }]);
  });
}
