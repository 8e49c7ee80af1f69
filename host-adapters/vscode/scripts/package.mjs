// Writes a VSIX for one platform, with the binary inside:
//
//   npm run package -- --target linux-x64 --binary FILE --notices FILE --out FILE

import { chmod, cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import process from 'node:process';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { build, checkout, root } from './build.mjs';

const flags = ['target', 'binary', 'notices', 'out'];
const { values } = parseArgs({
  options: Object.fromEntries(flags.map((flag) => [flag, { type: 'string' }])),
});
const missing = flags.filter((flag) => !values[flag]).map((flag) => `--${flag}`);
if (missing.length > 0) {
  process.stderr.write(`package: missing ${missing.join(', ')}\n`);
  process.exit(2);
}

// npm runs a script in the package's folder, and says here where the user stood.
const given = (file) => path.resolve(process.env.INIT_CWD ?? '', file);

const stage = await mkdtemp(path.join(tmpdir(), 'interlude-vsix-'));
const staged = (name) => path.join(stage, name);
try {
  const bundled = await build({ out: staged('out'), minify: true });
  for (const name of ['README.md', 'api.d.ts', 'media']) {
    await cp(path.join(root, name), staged(name), { recursive: true });
  }
  await cp(path.join(checkout, 'LICENSE'), staged('LICENSE'));
  const binary = staged(values.target.startsWith('win32') ? 'bin/interlude.exe' : 'bin/interlude');
  await cp(given(values.binary), binary, { dereference: true });
  await chmod(binary, 0o755);
  const notices = [await readFile(given(values.notices), 'utf8'), ...(await licences(bundled))];
  await writeFile(staged('ThirdPartyNotices.txt'), notices.join(`\n${'-'.repeat(80)}\n`));
  await writeFile(staged('package.json'), await shippedManifest());
  await writeFile(staged('.vscodeignore'), '.vscodeignore\nmedia/icon.svg\n');

  await mkdir(path.dirname(given(values.out)), { recursive: true });
  await createVSIX({
    cwd: stage,
    packagePath: given(values.out),
    target: values.target,
    dependencies: false,
    allowMissingRepository: true,
  });
} finally {
  await rm(stage, { recursive: true });
}

async function shippedManifest() {
  const manifest = JSON.parse(await readFile(path.join(root, 'package.json'), 'utf8'));
  for (const key of ['scripts', 'prettier', 'dependencies', 'devDependencies'])
    delete manifest[key];
  return JSON.stringify(manifest, null, 2);
}

/** The licence of each npm package that has a file in the bundle. */
function licences(files) {
  const folders = files.flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  return Promise.all(
    [...new Set(folders)].sort().map(async (folder) => {
      const read = (name) => readFile(path.join(root, folder, name), 'utf8');
      const { name, version } = JSON.parse(await read('package.json'));
      const licence = (await readdir(path.join(root, folder))).find((f) => /^licen[cs]e/i.test(f));
      if (!licence) throw new Error(`${name} has no licence file`);
      return `${name} ${version}\n\n${await read(licence)}`;
    }),
  );
}
