// Ten agents that open at once, each with the same three servers.
import assert from 'node:assert/strict';
import { join } from 'node:path';

import { asSize, asTime, compared, median, milliseconds, proportionalBytes } from './measure.mjs';

const everything = [join(import.meta.dirname, '../node_modules/@modelcontextprotocol/server-everything/dist/index.js'), 'stdio'];
const names = ['one', 'two', 'three'];

/** The time until every client has its whole list, and the memory that they then hold. */
async function openAtOnce(rig, count, spawn) {
  let clients, lists;
  const time = await milliseconds(async () => {
    clients = Array.from({ length: count }, spawn);
    lists = await Promise.all(clients.map((client) => client.start()));
  });
  const bytes = clients.reduce((total, { child }) => total + proportionalBytes(child), 0);
  await Promise.all(clients.map((client) => rig.stop(client)));
  return { time, bytes, tools: lists.flat().length };
}

async function agents(rig, quick) {
  const count = quick ? 2 : 10;
  rig.configure(Object.fromEntries(names.map((name) => [name, { command: process.execPath, args: everything }])));
  await openAtOnce(rig, 1, () => rig.agent());

  const [ours, theirs] = [[], []];
  for (let round = 0; round < (quick ? 1 : 5); round++) {
    theirs.push(await openAtOnce(rig, count * names.length, () => rig.direct(everything)));
    ours.push(await openAtOnce(rig, count, () => rig.agent()));
    // We declare roots to a server, for which this one adds a tool.
    assert.ok(ours.at(-1).tools >= theirs.at(-1).tools, 'a list is not whole');
  }
  const of = (samples, figure) => median(samples.map((sample) => sample[figure]));
  return [
    compared(`${count} agents' lists of three servers, time`, asTime, of(ours, 'time'), ['started directly', of(theirs, 'time')], 1 / 50),
    compared(`${count} agents' lists of three servers, memory`, asSize, of(ours, 'bytes'), ['started directly', of(theirs, 'bytes')], 1 / 25),
  ];
}

export const agentRows = {
  agents: { about: 'ten agents that list three `server-everything` entries, listed before', run: agents },
};
