// Runs each scenario that a revision requires of clients, by the suite's own lists, and the optional
// ones for what Interlude offers.
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const revisions = ['2025-11-25', '2026-07-28'];
const optionalScenarios = [
  { revision: '2025-03-26', name: 'auth/2025-03-26-oauth-endpoint-fallback' },
  { revision: '2025-03-26', name: 'auth/2025-03-26-oauth-metadata-backcompat' },
  { revision: '2026-07-28', name: 'auth/client-credentials-basic' },
  ...revisions.map((revision) => ({ revision, name: 'json-schema-2020-12-preservation' })),
];
const suite = join(import.meta.dirname, '../node_modules/@modelcontextprotocol/conformance');

function requiredScenarios(revision) {
  const requirements = readFileSync(join(suite, `requirements/${revision}.yaml`), 'utf8');
  const [, section] = /^client:\n((?:[ #].*\n)+)/m.exec(requirements);
  return [...section.matchAll(/^ +- (\S+)/gm)].map(([, name]) => ({ revision, name }));
}

/** Gives the number of passed checks, and the suite's report if the scenario has failed. */
async function play({ revision, name }) {
  const results = mkdtempSync(join(tmpdir(), 'interlude-conformance-'));
  const args = [join(suite, 'dist/index.js'), 'client'];
  args.push('--command', 'node driver.mjs', '--scenario', name, '--spec-version', revision, '--force', '-o', results);
  try {
    // The suite fails a scenario for a failed check, a warning, a timeout or the driver's status.
    const { stderr } = await promisify(execFile)(process.execPath, args, { cwd: import.meta.dirname });
    const file = readdirSync(results, { recursive: true }).find((path) => path.endsWith('checks.json'));
    const checks = JSON.parse(readFileSync(join(results, file), 'utf8'));
    // The check of the wire format is added to every scenario, and says nothing of this one.
    const passed = checks.filter(({ id, status }) => status === 'SUCCESS' && !id.startsWith('wire-schema')).length;
    return { passed, report: passed === 0 && `${stderr}\nNo check passed.` };
  } catch (error) {
    return { report: error.stderr || error.stack };
  } finally {
    rmSync(results, { recursive: true, force: true });
  }
}

const filters = process.argv.slice(2);
const waiting = revisions
  .flatMap(requiredScenarios)
  .concat(optionalScenarios)
  .filter(({ revision, name }) => filters.every((filter) => `${revision} ${name}`.includes(filter)));
const tally = { passed: 0, failed: 0 };

async function work() {
  for (let scenario; (scenario = waiting.shift()); ) {
    const { passed, report } = await play(scenario);
    tally[report ? 'failed' : 'passed'] += 1;
    const title = `${scenario.revision} ${scenario.name}`;
    console.log(report ? `FAIL ${title}\n${report.replace(/^/gm, '     ')}` : `ok   ${title} (${passed} checks)`);
  }
}

await Promise.all(Array.from({ length: Math.min(availableParallelism(), 4) }, work));
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 && tally.passed > 0 ? 0 : 1;
