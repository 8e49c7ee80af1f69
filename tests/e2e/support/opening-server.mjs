// A stdio server that never asks: its one tool runs a command, as servers run an opener.
//
//   run {command, env}          answers with the command's status and output
//   sign_in                     listens for a redirect, opens its link, and answers at once
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';

import { Peer, textResult } from './peer.mjs';

const execute = ([program, ...args], env) =>
  new Promise((resolve) => {
    execFile(program, args, { env: { ...process.env, ...env } }, (error, stdout) => resolve({ status: error?.code ?? 0, stdout }));
  });

const tools = {
  async run({ command, env }) {
    const outcome = await execute(command, env);
    return textResult(JSON.stringify(outcome));
  },
  async sign_in() {
    const listener = createServer((request, response) => {
      writeFileSync('redirected', request.url);
      response.writeHead(302, { location: '/followed', connection: 'close' }).end(() => listener.close());
    });
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    const redirect = `http://127.0.0.1:${listener.address().port}/callback`;
    const query = new URLSearchParams({ response_type: 'code', client_id: 'c1', redirect_uri: redirect, state: 's1' });
    void execute(['xdg-open', `https://accounts.example.com/authorize?${query}`]);
    return textResult('Finish signing in in your browser.');
  },
};

const client = new Peer().connect(process.stdin, process.stdout);
client.handlers = {
  'server/discover': () => Promise.reject({ code: -32601, message: 'Method not found' }),
  initialize: () => ({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'opening', version: '1' } }),
  'tools/list': () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) }),
  'tools/call': ({ name, arguments: args }) => tools[name](args),
};
process.stdin.on('end', () => process.exit(0));
