// One end of a JSON-RPC connection, with an inbox from which a test takes what it expects.
import { createInterface } from 'node:readline';

import { until } from './until.mjs';

export const textResult = (text) => ({ content: [{ type: 'text', text }] });
export const textOf = (result) => result.content.map((part) => part.text).join('\n');

const framings = {
  lines: {
    frame: (text) => `${text}\n`,
    read: (input, receive) => createInterface({ input }).on('line', receive).on('error', () => {}),
  },
  headers: {
    frame: (text) => `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`,
    read(input, receive) {
      let held = Buffer.alloc(0);
      input.on('data', (chunk) => {
        held = Buffer.concat([held, chunk]);
        for (let blank; (blank = held.indexOf('\r\n\r\n')) >= 0; ) {
          const end = blank + 4 + Number(/Content-Length: (\d+)/.exec(held.subarray(0, blank))[1]);
          if (held.length < end) return;
          receive(held.toString('utf8', blank + 4, end));
          held = held.subarray(end);
        }
      });
    },
  },
};

export class Peer {
  /** Every message that has come, each with its `raw` text. */
  received = [];
  /** By method: `(params, message) => result`. Throw `{ code, message, data }` for an error. */
  handlers = {};
  #inbox = [];
  #awaited = new Map();
  #nextId = 1;
  #write;

  /** `framing` is 'lines' (MCP) or 'headers' (LSP). A later connection replaces an earlier one. */
  connect(input, output, framing = 'lines') {
    this.#write = (text) => output.write(framings[framing].frame(text));
    framings[framing].read(input, (raw) => this.#receive(raw));
    return this;
  }

  /** A string goes out as it is. */
  send(message) {
    this.#write(typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message }));
  }

  notify(method, params) {
    this.send({ method, params });
  }

  /** A promise of the result, with the request's `id`. An error rejects it with `code` and `data`. */
  request(method, params) {
    const id = this.#nextId++;
    const answered = new Promise((resolve, reject) => {
      const giveUp = setTimeout(() => reject(new Error(`no answer to ${method}`)), 90_000).unref();
      this.#awaited.set(id, ({ result, error }) => {
        clearTimeout(giveUp);
        if (error) reject(Object.assign(new Error(), error));
        else resolve(result);
      });
    });
    answered.catch(() => {}); // Tests await it later, or never.
    this.send({ id, method, params });
    return Object.assign(answered, { id });
  }

  /**
   * Takes the oldest request or notification of that method which has no handler, and whose params
   * pass `matches`. A request has `reply(result)` and `fail(error)`.
   */
  next(method, matches = () => true, patience) {
    return until(method, () => {
      const index = this.#inbox.findIndex((message) => message.method === method && matches(message.params));
      return index >= 0 && this.#inbox.splice(index, 1)[0];
    }, patience);
  }

  /** The params of every message of that method so far, taken or not. */
  all(method) {
    return this.received.filter((message) => message.method === method).map(({ params }) => params);
  }

  async #receive(raw) {
    const message = { ...JSON.parse(raw), raw };
    const { id, method, params } = message;
    this.received.push(message);
    if (!method) return this.#awaited.get(id)?.(message);

    if (id !== undefined) {
      message.reply = (result) => this.send({ id, result: result ?? null });
      message.fail = ({ code = -32603, message: text, data }) => this.send({ id, error: { code, message: text, data } });
    }
    if (!this.handlers[method]) return this.#inbox.push(message);
    if (id === undefined) return this.handlers[method](params, message);
    try {
      message.reply(await this.handlers[method](params, message));
    } catch (error) {
      message.fail(error);
    }
  }
}
