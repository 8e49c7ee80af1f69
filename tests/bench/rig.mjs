// Starts the contenders of one row, each in front of the echo server, in a temporary home.
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

import { startEditor } from '../e2e/support/editor.mjs';
import { createHome } from '../e2e/support/home.mjs';
import { Client } from './client.mjs';

const node = process.execPath;
const echoServer = join(import.meta.dirname, 'echo-server.mjs');
const stdioEntry = { command: node, args: [echoServer] };

export class Rig {
  #removeHome;
  #home = createHome({ after: (remove) => (this.#removeHome = remove) });
  #configs = 0;

  /** Gives the URL of a new echo server on HTTP. */
  async listen() {
    const [url] = await once(createInterface({ input: this.#spawn(node, [echoServer, 'http']).stdout }), 'line');
    return url;
  }

  /** The baseline: a process in each direction that only copies bytes. */
  cat() {
    return new Client(this.#spawn('sh', ['-c', 'cat | "$0" "$1" | cat', node, echoServer]));
  }

  sdkRelay() {
    return new Client(this.#spawn(node, [join(import.meta.dirname, 'sdk-relay.mjs'), node, echoServer]));
  }

  mcpRemote(url) {
    const program = join(import.meta.dirname, '../node_modules/mcp-remote/dist/proxy.js');
    return new Client(this.#spawn(node, [program, url, '--allow-http', '--transport', 'http-only', '--silent']));
  }

  /** As the echo server: on stdio unless a `url` is given. */
  interlude(url) {
    return this.interludeWith({ echo: url ? { url } : stdioEntry }, ['--server', 'echo']);
  }

  /** With names of the form server__tool. */
  interludeWith(servers = { echo: stdioEntry }, args = []) {
    const config = this.#home.write(`config-${this.#configs++}.json`, { servers });
    return new Client(this.#home.spawn(['mcp', '--config', config, ...args]));
  }

  /** As `interlude()`, from another binary. */
  baseline(binary) {
    const config = this.#home.write(`config-${this.#configs++}.json`, { servers: { echo: stdioEntry } });
    return new Client(this.#spawn(binary, ['mcp', '--config', config, '--server', 'echo']));
  }

  /** The user's own servers, for `agent()`. */
  configure(servers) {
    this.#home.writeConfig(servers);
  }

  agent() {
    return new Client(this.#home.spawn(['mcp']));
  }

  /** A Node server with nothing in front of it. */
  direct(args) {
    return new Client(this.#spawn(node, args));
  }

  /** Started from the `editor` that comes with it. */
  async withEditor() {
    this.#home.writeConfig({ echo: stdioEntry });
    const editor = await startEditor(this.#home);
    const env = { INTERLUDE_SOCKET: editor.initialized.capabilities.experimental.interlude.socket };
    return Object.assign(new Client(this.#home.spawn(['mcp', '--server', 'echo'], { env })), { editor });
  }

  /** Ends one contender before the next sample. */
  async stop({ child }) {
    child.kill();
    await once(child, 'exit');
  }

  clear() {
    return this.#removeHome();
  }

  #spawn(command, args) {
    return this.#home.spawn(args, { command });
  }
}
