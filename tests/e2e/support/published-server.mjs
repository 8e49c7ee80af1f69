// Runs a server from npm, unchanged, behind `interlude mcp` and an editor.
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

import { Peer, createHome, listenOnLoopback, startEditor } from './index.mjs';
import { createAuthority } from './tls.mjs';

/** Starts this test file again in a network namespace, where a server can reach loopback alone. */
export function leaveTheNetwork() {
  if (process.env.INTERLUDE_TEST_OFFLINE && Object.keys(networkInterfaces()).join() === 'lo') return;
  const command = ['sh', '-c', 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"', 'sh', process.execPath, ...process.execArgv, process.argv[1]];
  const env = { ...process.env, INTERLUDE_TEST_OFFLINE: '1' };
  process.exit(spawnSync('unshare', ['--map-root-user', '--net', '--mount', ...command], { stdio: 'inherit', env }).status ?? 1);
}

/** A config entry that starts the package `name`, which is installed for `folder`. */
export function packageEntry(folder, name, { bin, args = [], env } = {}) {
  const root = join(folder, 'node_modules', name);
  const programs = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).bin;
  return { command: process.execPath, args: [join(root, programs[bin] ?? Object.values(programs)[0]), ...args], env };
}

/** `entryFor(home)` gives the server's entry. `heard()` is every byte that the agent has been sent. */
export async function startBehindAgent(t, entryFor) {
  const home = createHome(t);
  home.writeConfig({ published: entryFor(home) });
  const editor = await startEditor(home, { adapter: {} });
  const gateway = home.spawn(['mcp', '--server', 'published']);
  const agent = new Peer().connect(gateway.stdout, gateway.stdin);
  const greeted = agent
    .request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'agent', version: '1' } })
    .then(() => agent.notify('notifications/initialized'));
  return {
    home,
    editor,
    call: (name, args = {}) => greeted.then(() => agent.request('tools/call', { name, arguments: args })),
    heard: () => agent.received.map(({ raw }) => raw).join('\n'),
  };
}

/**
 * A provider that approves at once at any path that ends in `/authorize`, and answers the paths of
 * `routes` with the JSON that `route({ authorization, body })` gives.
 */
const provider = (routes) => async (request, response) => {
  const { pathname } = new URL(request.url, 'http://localhost');
  if (pathname.endsWith('/authorize')) return response.writeHead(302, { location: approvalOf(request.url) }).end();
  const answer = routes[pathname]?.({ authorization: request.headers.authorization, body: await text(request) });
  response.writeHead(!answer || answer.error ? 400 : 200, { 'content-type': 'application/json' }).end(JSON.stringify(answer ?? {}));
};

/** Where a provider sends the browser once the person has approved at this link. */
export function approvalOf(link) {
  const { searchParams } = new URL(link, 'http://localhost');
  return `${searchParams.get('redirect_uri')}?${new URLSearchParams({ code: 'approved', state: searchParams.get('state') })}`;
}

/** Gives its origin. */
export const startProvider = (t, routes) => listenOnLoopback(t, provider(routes));

/**
 * For a server with no setting for its provider: after `leaveTheNetwork`, these host names lead to
 * loopback. Gives the variables with which a Node server trusts it.
 */
export async function startProviderAs(t, hosts, routes) {
  t.after(() => execFileSync('umount', ['/etc/hosts']));
  const home = createHome(t);
  const authority = await createAuthority(home, 'provider');
  const server = createServer(await authority.issue(hosts.map((host) => `DNS:${host}`).join()), provider(routes));
  await once(server.listen(443, '127.0.0.1'), 'listening');
  execFileSync('mount', ['--bind', home.write('hosts', `127.0.0.1 localhost ${hosts.join(' ')}\n`), '/etc/hosts']);
  t.after(() => server.close().closeAllConnections());
  return { NODE_EXTRA_CA_CERTS: authority.file };
}

/** The file that Google's console gives for a desktop client. */
export const googleClient = {
  installed: { client_id: 'c1.apps.googleusercontent.com', client_secret: 'not-a-secret', redirect_uris: ['http://localhost'] },
};
