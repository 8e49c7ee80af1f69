import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { redirectOf } from '../../../e2e/support/follow-link.mjs';
import { startGuardedServer } from '../../../e2e/support/guarded-server.mjs';
import { textOf, until } from '../../../e2e/support/index.mjs';
import { startKeyring } from '../../../e2e/support/keyring.mjs';
import { bench, configure, restartWith } from '../support/shared.mjs';

const asks = 'asks you to sign in';
const waits = 'is waiting for you to sign in';

export function signIn() {
  test('a sign-in is kept in the keyring, still shows after a restart, and is ended from the palette', async (t) => {
    await startKeyring(bench.home);
    await restartWith(t, { DBUS_SESSION_BUS_ADDRESS: bench.home.env.DBUS_SESSION_BUS_ADDRESS });
    delete bench.home.env.DBUS_SESSION_BUS_ADDRESS;
    const server = await configure(await startGuardedServer(t));
    const row = (state) => bench.row('Servers', new RegExp(`${server.name}.*${state}`));
    await bench.complete('interlude.servers.focus');
    await bench.pressInRow(row(''), 'Start Server');
    await bench.toast(asks).waitFor();
    await bench.keepScreenshot('sign-in prompt');
    await bench.press(asks, 'Open');
    await row('signed in').waitFor();
    await (await bench.nextTab()).close();
    const folder = join(bench.home.env.XDG_STATE_HOME, 'interlude/sign-ins');
    const file = await until('the sign-in to be stored', () => readdirSync(folder).find((name) => name.endsWith('.json')));
    assert.deepEqual(Object.keys(JSON.parse(readFileSync(join(folder, file), 'utf8'))).sort(), ['keyringItem', 'server', 'version']);

    await bench.complete('interlude.restartBackend');
    await row('stopped · signed in').waitFor();
    assert.deepEqual(await bench.iconsInRow(row('')), ['Start Server', 'Show Server Log']);
    assert.equal(textOf(await bench.api('callTool', server.name, 'echo', { text: 'still' })), 'still');
    assert.equal(server.signIns, 1);

    await bench.runFromPalette('Interlude: Sign Out');
    await bench.pick(server.name);
    await bench.status('Signed out of').waitFor();
    await row('signed out').waitFor();
    assert.notDeepEqual(server.revoked, []);
    await bench.pressInRow(row('signed out'), 'Sign In');
    await bench.press(asks, 'Decline');
  });

  test('where the browser cannot reach the backend, the address is pasted back', async (t) => {
    const server = await configure(await startGuardedServer(t));
    const call = bench.api('callTool', server.name, 'echo', { text: 'signed in' });
    await bench.press(asks, 'Copy Link');
    await bench.toast(waits).waitFor();
    const address = await redirectOf(await bench.clipboard());

    await bench.press(waits, 'Paste Address…');
    await bench.type('The address at which', address.replace(/state=[^&]+/, 'state=other'));
    await bench.type('not the address at which this sign-in ended', address);
    assert.equal(textOf(await call), 'signed in');
  });
}
