// Drives a real Neovim, found on PATH, as a user does: by keys, and by what is on its screen.
//
//   const neovim = await startNeovim(t, home, { runtimePath: unpackedPlugin, options: {} });
//   await neovim.type(':Interlude demo<CR>');
//   await neovim.sees('to answer');
import assert from 'node:assert/strict';
import { join } from 'node:path';

import { decodeMultiStream, encode } from '@msgpack/msgpack';

import { approve, binary, until } from '../../../e2e/support/index.mjs';
import { Screen } from './screen.mjs';

export const repository = join(import.meta.dirname, '../../../..');

const [REQUEST, RESPONSE, NOTIFICATION] = [0, 1, 2];

/** The screen's words as one line, so that a sentence is found wherever it wraps. */
const unwrapped = (text) => text.replace(/[\s│~]+/g, ' ');

class Neovim {
  screen = new Screen();
  #child;
  #stderr = '';
  #lastId = 0;
  #pending = new Map();

  constructor(child) {
    this.#child = child;
    child.stderr.on('data', (chunk) => (this.#stderr += chunk));
    const fail = (error) => this.#pending.forEach(({ reject }) => reject(error));
    child.on('error', fail);
    this.#read().then(() => fail(new Error(`Neovim has ended. ${this.#stderr}`)), fail);
  }

  async #read() {
    for await (const [kind, ...message] of decodeMultiStream(this.#child.stdout)) {
      if (kind === NOTIFICATION && message[0] === 'redraw') this.screen.redraw(message[1]);
      if (kind !== RESPONSE) continue;
      const [id, error, result] = message;
      const { resolve, reject } = this.#pending.get(id);
      this.#pending.delete(id);
      if (error) reject(new Error(error[1]));
      else resolve(result);
    }
  }

  /** Calls a function of Neovim's API. */
  call(method, ...parameters) {
    const reply = Promise.withResolvers();
    this.#pending.set(++this.#lastId, reply);
    this.#child.stdin.write(encode([REQUEST, this.#lastId, method, parameters]));
    return reply.promise;
  }

  /** Runs Lua, which gets `values` as `...`. */
  lua(code, ...values) {
    return this.call('nvim_exec_lua', code, values);
  }

  /** Waits for a Lua expression to be neither nil nor false, and gives it. */
  until(expression) {
    return until(expression, () => this.lua(`return ${expression}`));
  }

  /** Keys are in Vim's notation, such as `<CR>`. */
  type(keys) {
    return this.call('nvim_input', keys);
  }

  /** Whether the screen has this string, or matches this pattern, ignoring line breaks. */
  shows(expected) {
    const text = unwrapped(this.screen.text);
    return typeof expected === 'string' ? text.includes(unwrapped(expected)) : expected.test(text);
  }

  async #waitFor(what, condition) {
    await until(what, condition).catch((error) => assert.fail(`${error.message}:\n${this.screen.text}`));
  }

  sees(...expected) {
    return this.#waitFor(expected.join(' and '), () => expected.every((each) => this.shows(each)));
  }

  noLongerSees(unexpected) {
    return this.#waitFor(`${unexpected} to go`, () => !this.shows(unexpected));
  }

  /** Waits for the prompt window to invite the user, and goes to it. */
  async visit(invitation) {
    await this.sees(`:Interlude to ${invitation}`);
    await this.type(':Interlude<CR>');
    await this.noLongerSees(`:Interlude to ${invitation}`);
  }

  /** Waits for a question, goes to it and presses a key. */
  async answer(key) {
    await this.visit('answer');
    await this.type(key);
  }

  /** Takes an entry from Neovim's own picker, by the start of its text. */
  async pick(entry) {
    await this.sees(`: ${entry}`, 'Type number and <Enter>');
    const line = this.screen.text.split('\n').findLast((each) => each.includes(`: ${entry}`));
    await this.type(`${parseInt(line)}<CR>`);
  }

  /** What has been sent to the terminal itself, which 0.11 writes to stderr. */
  get escapes() {
    return this.screen.escapes + this.#stderr;
  }

  /** Types a command that ends Neovim, and waits for that. */
  quit(command) {
    this.type(command).catch(() => {}); // Neovim may end before it answers.
    return this.#waitFor('Neovim to end', () => this.#child.exitCode !== null);
  }

  /** What has been put on the terminal's clipboard by OSC 52. */
  clipboard() {
    const copies = [...this.escapes.matchAll(/\x1b]52;c;([^\x1b]*)/g)];
    return copies.map(([, base64]) => Buffer.from(base64, 'base64').toString());
  }
}

/**
 * `runtimePath` is the plugin's folder, as a plugin manager would add it. `options` is
 * `vim.g.interlude`: pass `{}` to have the plugin find its own binary. `init` is more Lua for init.lua.
 * `isTerminal` makes `clipboard()` and `escapes` work. `savesState` leaves ShaDa and swap files on.
 */
export async function startNeovim(t, home, settings = {}) {
  const { runtimePath = repository, options = { cmd: binary }, init = '', columns = 80, rows = 24, env } = settings;
  const initFile = home.write(
    '.config/nvim/init.lua',
    `vim.opt.runtimepath:prepend([[${runtimePath}]])
     vim.g.interlude = vim.json.decode([==[${JSON.stringify(options)}]==])
     vim.opt.shortmess:append('I')
     ${init}`,
  );
  const neovim = new Neovim(home.spawn(['--embed', ...(settings.savesState ? [] : ['-n', '-i', 'NONE']), '-u', initFile], { command: 'nvim', env }));
  const [, { ui_events: events }] = await neovim.call('nvim_get_api_info');
  const takesEscapes = Boolean(settings.isTerminal) && events.some(({ name }) => name === 'ui_send');
  await neovim.call('nvim_ui_attach', columns, rows, { ext_linegrid: true, stdout_tty: takesEscapes });
  await neovim.until('vim.v.vim_did_enter == 1');
  t.after(() => assert.ok(!neovim.shows(/stack traceback|E5108/), neovim.screen.text));
  return neovim;
}

/** Plays the built-in demo to its result. */
export async function finishDemo(neovim, home) {
  await neovim.type(':Interlude demo<CR>');
  await neovim.answer('o');
  await approve(await home.nextOpened());
  await neovim.sees('Your inbox has 3 messages');
}
