// The rows that hold Interlude against other relays, and against doing nothing.
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { until } from '../e2e/support/until.mjs';
import { asSize, asTime, compared, interleaved, median, megabyte, milliseconds, peakBytes, residentBytes, sleeps } from './measure.mjs';

/** Starts the clients, and gives the median time of `work(client, name)` for each. */
async function race(clients, work, sampling) {
  for (const client of Object.values(clients)) await client.start();
  const timed = Object.entries(clients).map(([name, client]) => [name, () => milliseconds(() => work(client, name))]);
  return interleaved(Object.fromEntries(timed), sampling);
}

async function small(rig, quick) {
  const clients = { cat: rig.cat(), sdk: rig.sdkRelay(), alone: rig.interlude(), merged: rig.interludeWith(), withEditor: await rig.withEditor() };
  const echo = (client, name) => client.echo(name === 'merged' ? 'echo__echo' : 'echo');
  const time = await race(clients, echo, { rounds: quick ? 5 : 200, batch: 100 });
  return [
    compared('Small call, stdio', asTime, time.alone, ['cat', time.cat], 1.5),
    compared('Small call, stdio, as `server__tool`', asTime, time.merged, ['cat', time.cat], 1.5),
    compared('Small call, stdio, with an editor open', asTime, time.withEditor, ['with none', time.alone], 1.05),
    compared('Small call, stdio', asTime, time.alone, ['SDK relay', time.sdk]),
  ];
}

async function large(rig, quick) {
  const bytes = 8 * megabyte;
  const clients = { cat: rig.cat(), sdk: rig.sdkRelay(), alone: rig.interlude() };
  const time = await race(clients, (client) => client.large(bytes), { rounds: quick ? 1 : 30 });
  const decode = (name) => [name, () => milliseconds(() => clients[name].large(bytes, { decoded: true }))];
  const decoded = await interleaved(Object.fromEntries(['cat', 'alone'].map(decode)), { rounds: quick ? 1 : 30 });
  return [
    compared('8 MB result, only received', asTime, time.alone, ['cat', time.cat], 1.3),
    compared('8 MB result, parsed by the agent', asTime, decoded.alone, ['cat', decoded.cat], 1.3),
    compared('8 MB result, peak memory', asSize, peakBytes(clients.alone.child), ['the message', bytes], 3),
    compared('8 MB result', asTime, time.alone, ['SDK relay', time.sdk]),
  ];
}

async function baseline(rig, quick) {
  const binary = process.env.INTERLUDE_BASELINE;
  if (!binary) return [{ measure: 'Beside another build', ours: 'not measured: set `INTERLUDE_BASELINE`' }];
  // Where a process happens to lie in memory moves its time by a few percent, so each runs thrice.
  const starters = { ours: () => rig.interlude(), theirs: () => rig.baseline(resolve(binary)) };
  const contest = async (measure, work, sampling) => {
    const clients = Object.entries(starters).flatMap(([side, start]) => [1, 2, 3].map((copy) => [`${side} ${copy}`, start()]));
    const times = Object.entries(await race(Object.fromEntries(clients), work, sampling));
    const timeOf = (side) => median(times.filter(([name]) => name.startsWith(side)).map(([, time]) => time));
    return compared(measure, asTime, timeOf('ours'), ['baseline', timeOf('theirs')], 1.05);
  };
  return [
    await contest('Small call, stdio', (client) => client.echo(), { rounds: quick ? 5 : 150, batch: 100 }),
    await contest('8 MB result', (client) => client.large(8 * megabyte), { rounds: quick ? 1 : 30 }),
  ];
}

async function http(rig, quick) {
  const url = await rig.listen();
  const clients = { remote: rig.mcpRemote(url), ours: rig.interlude(url) };
  const time = await race(clients, (client) => client.echo(), { rounds: quick ? 2 : 100, batch: 50 });
  return [compared('Small call, HTTP', asTime, time.ours, ['mcp-remote', time.remote], 1 / 4)];
}

async function start(rig, quick) {
  const url = await rig.listen();
  const toFirstList = (spawn) => async () => {
    let client;
    const time = await milliseconds(async () => assert.ok((await (client = spawn()).start()).length > 0));
    await rig.stop(client);
    return time;
  };
  const contenders = { remote: toFirstList(() => rig.mcpRemote(url)), ours: toFirstList(() => rig.interlude(url)) };
  const time = await interleaved(contenders, { rounds: quick ? 1 : 15 });
  return [compared('Start to first tool list, HTTP', asTime, time.ours, ['mcp-remote', time.remote], 1 / 10)];
}

async function memory(rig, quick) {
  const clients = { sdk: rig.sdkRelay(), ours: rig.interlude() };
  await race(clients, (client) => client.echo(), { rounds: 1, batch: quick ? 10 : 500 });
  const [sdk, ours] = Object.values(clients).map(({ child }) => residentBytes(child));
  return [compared('Resident memory, one server', asSize, ours, ['SDK relay', sdk], 1 / 6)];
}

async function idle(rig, quick) {
  const seconds = quick ? 2 : 30;
  // Before the editor opens, which would else be asked.
  const waiting = rig.interlude();
  await waiting.start();
  // The server reports completion after a second refusal, which never comes.
  waiting.call('gated', { count: 2 }).catch(() => {});
  await until('the link to be accepted', () => waiting.asked > 0);
  const [stdio, remote, withEditor] = [rig.interlude(), rig.interlude(await rig.listen()), await rig.withEditor()];
  for (const client of [stdio, remote, withEditor]) await client.start().then(() => client.echo());
  await sleep(2000);

  const watched = {
    'idle, stdio': [stdio.child],
    'idle, HTTP': [remote.child],
    'idle, with an editor': [withEditor.child, withEditor.editor.process],
    'waiting for a completion notice': [waiting.child],
  };
  const count = () => Object.values(watched).map((children) => children.reduce((total, child) => total + sleeps(child), 0));
  const before = count();
  await sleep(seconds * 1000);
  const after = count();
  return Object.keys(watched).map((state, index) => {
    const wakeUps = after[index] - before[index];
    return { measure: `Wake-ups in ${seconds} s, ${state}`, ours: wakeUps, goal: 'none', met: wakeUps === 0 };
  });
}

export const speedRows = {
  small: { about: 'a small call to a stdio server, with and without an editor', run: small },
  large: { about: 'an 8 MB result: time and peak memory', run: large },
  baseline: { about: 'a small call and an 8 MB result, beside the binary that $INTERLUDE_BASELINE names', run: baseline },
  http: { about: 'a small call to an HTTP server', run: http },
  start: { about: 'from start to the first tool list, HTTP', run: start },
  memory: { about: 'resident memory with one server', run: memory },
  idle: { about: 'wake-ups while idle, or waiting for a completion notice', run: idle },
};
