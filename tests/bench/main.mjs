// Runs the chosen rows, and prints each figure beside its goal as a Markdown table.
import { cpus, loadavg, release } from 'node:os';
import { parseArgs } from 'node:util';

import { binary } from '../e2e/support/home.mjs';
import { agentRows } from './agents.mjs';
import { growthRows } from './growth.mjs';
import { Rig } from './rig.mjs';
import { speedRows } from './speed.mjs';

const rows = { ...speedRows, ...agentRows, ...growthRows };
const usage = `usage: tests/bench/run [--quick] [ROW...]

Measures $INTERLUDE (default build/interlude), which should be a release build.
--quick takes few samples at small sizes: it shows that the benchmark works, and nothing more.
It needs \`npm ci --prefix tests\`. A missed goal is reported, and is no failure.

${Object.entries(rows).map(([name, { about }]) => `  ${name.padEnd(8)} ${about}`).join('\n')}`;

function readArguments() {
  try {
    const options = { quick: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const unknown = positionals.find((name) => !Object.hasOwn(rows, name));
    if (unknown) throw new Error(`There is no row "${unknown}".`);
    return { ...values, chosen: positionals.length > 0 ? positionals : Object.keys(rows) };
  } catch (error) {
    console.error(`${error.message}\n\n${usage}`);
    process.exit(2);
  }
}

const { quick, help, chosen } = readArguments();
if (help) {
  console.log(usage);
  process.exit(0);
}

console.log(`${binary} on ${cpus().length} × ${cpus()[0].model}, Linux ${release()}, Node ${process.version}`);
console.log(`Load before the run: ${loadavg()[0].toFixed(2)}${quick ? '. Quick run: the figures mean little.' : ''}\n`);
console.log('| Measure | Interlude | Compared with | Ratio | Goal | |\n|---|---|---|---|---|---|');

const began = performance.now();
for (const name of chosen) {
  const rig = new Rig();
  try {
    for (const { measure, ours = '', theirs = '', ratio, goal = '', met } of await rows[name].run(rig, quick)) {
      const verdict = { true: 'met', false: 'MISSED' }[met] ?? '';
      console.log(`| ${[measure, ours, theirs, ratio?.toPrecision(3) ?? '', goal, verdict].join(' | ')} |`);
    }
  } catch (error) {
    console.error(`The row "${name}" failed: ${error.stack}`);
    process.exitCode = 1;
  } finally {
    await rig.clear();
  }
}
console.log(`\nTook ${Math.round((performance.now() - began) / 1000)} s.`);
