// An editor on the other side of `interlude serve`, as docs/protocol.md describes it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';

import { Peer } from './peer.mjs';

const isPrompt = ({ state, attention }) => state === 'asking' && attention > 0;

class Editor extends Peer {
  /** The backend's process, what it has written to stderr, and its answer to `initialize`. */
  process;
  stderr = '';
  initialized;
  handlers = { 'window/workDoneProgress/create': () => null, 'client/registerCapability': () => null };

  call(server, method, params) {
    return this.request('interlude/request', { server, method, params });
  }

  callTool(server, name, args = {}) {
    return this.call(server, 'tools/call', { name, arguments: args });
  }

  /** Standard LSP: picks that action of the next prompt that offers it, and gives the prompt's text. */
  async choose(title) {
    const offers = ({ actions }) => actions?.some((action) => action.title === title);
    const prompt = await this.next('window/showMessageRequest', offers);
    prompt.reply({ title });
    return prompt.params.message;
  }

  /** Adapters: the next report of an interaction in that state. */
  async interaction(state) {
    return (await this.next('interlude/interaction', (reported) => reported.state === state)).params;
  }

  /** Adapters: the next question that is put to this editor, and not only listed in it. */
  async prompt() {
    return (await this.next('interlude/interaction', isPrompt)).params;
  }

  /** Adapters: how many questions have been put to this editor. */
  promptCount() {
    return new Set(this.all('interlude/interaction').filter(isPrompt).map(({ id }) => id)).size;
  }

  /** Adapters: `more` holds a form's `values`, or a pasted `address`. */
  answer({ id }, choice, more) {
    return this.request('interlude/answer', { id, choice, ...more });
  }

  /** Shuts the backend down in order, and checks that it exits cleanly. */
  async close() {
    await this.request('shutdown');
    this.notify('exit');
    const [status] = await once(this.process, 'exit');
    assert.equal(status, 0, this.stderr);
  }
}

/**
 * Without `adapter` it knows only standard LSP. `adapter` holds the members of that capability
 * beside `protocol`: `{}`, or `{ forms: true }`.
 */
export async function startEditor(home, { adapter, capabilities, args = [], env } = {}) {
  const editor = new Editor();
  editor.process = home.spawn(['serve', ...args], { env });
  editor.process.stderr.on('data', (chunk) => (editor.stderr += chunk));
  editor.connect(editor.process.stdout, editor.process.stdin, 'headers');

  const uri = pathToFileURL(home.workspace).href;
  editor.initialized = await editor.request('initialize', {
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: 'workspace' }],
    capabilities: {
      window: { workDoneProgress: true },
      experimental: adapter && { interlude: { protocol: 1, ...adapter } },
      ...capabilities,
    },
  });
  editor.notify('initialized', {});
  return editor;
}
