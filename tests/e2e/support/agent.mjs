// An agent on the other side of `interlude mcp`.
import { Peer } from './peer.mjs';

/** `options` are those of `home.spawn`. The agent also has its `process`, and `call(name, more)`. */
export async function startAgent(home, { capabilities = {}, args = [], name = 'agent', ...options } = {}) {
  const agent = new Peer();
  agent.process = home.spawn(['mcp', ...args], options);
  agent.process.stderr.resume();
  agent.connect(agent.process.stdout, agent.process.stdin);
  agent.call = (tool, more) => agent.request('tools/call', { name: tool, arguments: {}, ...more });
  await agent.request('initialize', { protocolVersion: '2025-11-25', capabilities, clientInfo: { name, version: '1' } });
  agent.notify('notifications/initialized');
  return agent;
}

export const socketOf = (editor) => editor.initialized.capabilities.experimental.interlude.socket;
