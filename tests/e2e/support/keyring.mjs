// A real Secret Service on a bus of the test's own.
import { once } from 'node:events';
import { join } from 'node:path';

import { until } from './until.mjs';

/** Gives the daemon. The bus starts no service by itself, so no prompt can appear on a screen. */
export async function startKeyring(home) {
  const address = `unix:path=${join(home.env.XDG_RUNTIME_DIR, 'private-bus')}`;
  const policy = '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
  const config = home.write('bus.conf', `<busconfig><type>session</type><listen>${address}</listen>${policy}</busconfig>`);
  const bus = home.spawn([`--config-file=${config}`, '--nofork', '--print-address'], { command: 'dbus-daemon' });
  await once(bus.stdout, 'data');
  home.env.DBUS_SESSION_BUS_ADDRESS = address;

  const daemon = home.spawn(['--foreground', '--unlock', '--components=secrets'], { command: 'gnome-keyring-daemon' });
  daemon.stdin.end('password');
  const readAlias = () => askKeyring(home, 'ReadAlias', 'string:default');
  await until('the keyring', async () => (await readAlias()).includes('/collection/login'));
  return daemon;
}

export async function askKeyring(home, method, argument) {
  const call = ['--dest=org.freedesktop.secrets', '/org/freedesktop/secrets', `org.freedesktop.Secret.Service.${method}`, argument];
  return (await home.run(['--session', '--print-reply', ...call], { command: 'dbus-send' })).stdout;
}
