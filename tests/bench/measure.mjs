// Sampling, what /proc says of a process, and the lines of the table.
import { readFileSync, readdirSync, readlinkSync } from 'node:fs';

export const megabyte = 1e6;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function milliseconds(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/**
 * The median of what each contender's `sample()` gives, by name. They take turns, `batch` samples at
 * a time and starting with another each round, so that the machine's load falls on all alike. The
 * first tenth of the rounds only warms them up.
 */
export async function interleaved(contenders, { rounds, batch = 1 }) {
  const names = Object.keys(contenders);
  const samples = names.map(() => []);
  for (let round = -Math.ceil(rounds / 10); round < rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const index = (Math.abs(round) + turn) % names.length;
      for (let taken = 0; taken < batch; taken++) {
        const sample = await contenders[names[index]]();
        if (round >= 0) samples[index].push(sample);
      }
    }
  }
  return Object.fromEntries(names.map((name, index) => [name, median(samples[index])]));
}

const field = (file, name) => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(readFileSync(file, 'utf8'))[1]);
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The process and its children that are not the echo server: Interlude's guardian counts too. */
function processesOf({ pid }) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return [pid, ...children.filter((child) => readlinkSync(`/proc/${child}/exe`) !== process.execPath)];
}

const bytesOf = (child, name) => 1024 * sum(processesOf(child).map((pid) => field(`/proc/${pid}/status`, name)));
export const residentBytes = (child) => bytesOf(child, 'VmRSS');
export const peakBytes = (child) => bytesOf(child, 'VmHWM');
/** With its children, and with each shared page divided among those who share it. */
export function proportionalBytes({ pid }) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return 1024 * sum([pid, ...children].map((each) => field(`/proc/${each}/smaps_rollup`, 'Pss')));
}
export const descriptors = (child) => sum(processesOf(child).map((pid) => readdirSync(`/proc/${pid}/fd`).length));

/** How often any of its threads has gone to sleep, which each wake-up ends in. */
export function sleeps(child) {
  const threads = processesOf(child).flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`));
  return sum(threads.map((thread) => field(`${thread}/status`, 'voluntary_ctxt_switches')));
}

export const asTime = (ms) => (ms < 1 ? `${(ms * 1000).toFixed(0)} µs` : `${ms.toFixed(1)} ms`);
export const asSize = (bytes) => `${(bytes / megabyte).toFixed(1)} MB`;

/** A line of the table. `most` is the highest ratio that meets the goal; without it there is none. */
export function compared(measure, format, ours, [name, theirs], most) {
  const ratio = ours / theirs;
  const line = { measure, ours: format(ours), theirs: `${name}: ${format(theirs)}`, ratio };
  return most ? { ...line, goal: most < 1 ? `≤ 1/${Math.round(1 / most)}` : `≤ ${most}`, met: ratio <= most } : line;
}
