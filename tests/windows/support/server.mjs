// A stdio server on the official SDK, which reports how Windows started it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';

import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { UrlElicitationRequiredError } from '@modelcontextprotocol/sdk/types.js';

const mcp = new McpServer({ name: 'windows', version: '1' });
const tool = (name, run) => mcp.registerTool(name, {}, async () => ({ content: [{ type: 'text', text: JSON.stringify(await run()) }] }));

let isApproved = false;
const page = createServer((request, response) => {
  isApproved = true;
  response.end();
  page.emit('approved');
}).listen(0, '127.0.0.1').unref();
await once(page, 'listening');
const url = `http://127.0.0.1:${page.address().port}/approve?a=1&b=%20`;

tool('report', () => ({ args: process.argv.slice(2), env: process.env, cwd: process.cwd(), pid: process.pid }));
tool('roots', () => mcp.server.listRoots());
tool('large', () => 'é'.repeat(3_000_000));
tool('gated', () => {
  if (isApproved) return 'done';
  page.once('approved', mcp.server.createElicitationCompletionNotifier('e1'));
  throw new UrlElicitationRequiredError([{ mode: 'url', elicitationId: 'e1', message: 'Let me in.', url }]);
});
tool('open_browser', async () => {
  await Promise.all([promisify(execFile)(process.env.BROWSER, [url]), once(page, 'approved')]);
  return 'done';
});
// From now on neither it nor its child leaves by itself.
tool('linger', () => {
  setInterval(() => {}, 1000);
  return [process.pid, spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: true, stdio: 'ignore' }).pid];
});

await mcp.connect(new StdioServerTransport());
