// Each way to get Interlude, outside the checkout and with an empty home, up to the demo's result.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

import { binary, createHome } from '../e2e/support/index.mjs';
import { finishDemo as finishDemoInNeovim, repository, startNeovim } from '../editors/neovim/support/neovim.mjs';
import { finishDemo as finishDemoInVSCode } from '../editors/vscode/support/demo.mjs';
import { Workbench } from '../editors/vscode/support/workbench.mjs';

const read = (...path) => readFileSync(join(...path), 'utf8');
const version = /project\(interlude VERSION (\S+)/.exec(read(repository, 'CMakeLists.txt'))[1];
const suffix = `${version}-${process.platform}-${process.arch}`;
const deb = `interlude_${version}_${process.arch.replace('x64', 'amd64')}.deb`;
// tests/run sets this where it has found no Neovim, and says so in its summary.
const needsNeovim = { skip: process.env.INTERLUDE_WITHOUT_NEOVIM };
const dist = mkdtempSync(join(tmpdir(), 'interlude-dist-'));

async function run([command, ...args], { cwd, env } = {}) {
  const { stdout } = await promisify(execFile)(command, args, { cwd, env: { ...process.env, ...env } });
  return stdout;
}

async function unpack(name, home) {
  await run(['tar', '-xzf', join(dist, `${name}-${suffix}.tar.gz`)], { cwd: home.path });
  return join(home.path, name);
}

function assertHasNotices(folder, ...more) {
  assert.match(read(folder, 'ThirdPartyNotices.txt'), /Boost Software License/);
  for (const library of ['CLI11', 'ICU', 'libsodium', 'libuv', ...more]) {
    assert.match(read(folder, 'ThirdPartyNotices.txt'), new RegExp(`^${library} \\d`, 'm'));
  }
}

async function finishDemoInTerminal(command, home) {
  const { status, stdout, stderr } = await home.run(['demo'], { command, env: { PATH: '' } });
  assert.equal(status, 0, stderr);
  assert.match(stdout, /Your inbox has 3 messages/);
}

before(() => run([join(repository, 'packaging/package'), dist], { env: { INTERLUDE: binary } }));
after(() => rmSync(dist, { recursive: true }));

test('one version number serves the binary and both adapters', async () => {
  assert.equal(await run([binary, '--version']), `interlude ${version}\n`);
  assert.equal(JSON.parse(read(repository, 'host-adapters/vscode/package.json')).version, version);
  assert.equal(/release = '(.*)'/.exec(read(repository, 'host-adapters/neovim/lua/interlude/version.lua'))[1], version);
});

test('the checksums cover the four packages', async () => {
  assert.deepEqual((await run(['sha256sum', '--check', 'SHA256SUMS'], { cwd: dist })).trim().split('\n').sort(), [
    `interlude-${suffix}.tar.gz: OK`,
    `interlude-${suffix}.vsix: OK`,
    `interlude.nvim-${suffix}.tar.gz: OK`,
    `${deb}: OK`,
  ]);
});

test('the shipped binary is under 6 MB and needs only glibc', async (t) => {
  const program = join(await unpack('interlude', createHome(t)), 'bin/interlude');
  const needed = [...(await run(['readelf', '--dynamic', program])).matchAll(/NEEDED.*\[(.*)\]/g)].map(([, name]) => name);
  assert.deepEqual(needed.filter((name) => !/^(libm\.|ld-linux)/.test(name)), ['libc.so.6']);
  assert.ok(statSync(program).size < 6_000_000, `${statSync(program).size} bytes`);
});

test('the plain tarball', async (t) => {
  const home = createHome(t);
  const folder = await unpack('interlude', home);
  assertHasNotices(folder);
  await finishDemoInTerminal(join(folder, 'bin/interlude'), home);
});

test('the Neovim tarball', needsNeovim, async (t) => {
  const home = createHome(t);
  const folder = await unpack('interlude.nvim', home);
  assertHasNotices(folder);
  await finishDemoInNeovim(await startNeovim(t, home, { runtimePath: folder, options: {} }), home);
});

test('the .deb', async (t) => {
  const home = createHome(t);
  // With this system's list of packages, against which dpkg checks what ours depends on.
  const root = join(home.path, 'root');
  home.write(join(root, 'var/lib/dpkg/status'), read('/var/lib/dpkg/status'));
  home.write(join(root, 'var/lib/dpkg/info/format'), '1\n');
  const dpkg = ['dpkg', '--root', root, '--log', join(home.path, 'log'), '--force-not-root', '--force-bad-path', '--no-triggers'];
  await run([...dpkg, '--install', join(dist, deb)]);
  assertHasNotices(join(root, 'usr/share/doc/interlude'));
  await finishDemoInTerminal(join(root, 'usr/bin/interlude'), home);
});

test('the VSIX', async (t) => {
  const vsix = join(dist, `interlude-${suffix}.vsix`);
  const home = createHome(t);
  await run(['cmake', '-E', 'tar', 'xf', vsix], { cwd: home.workspace });
  assertHasNotices(join(home.workspace, 'extension'), 'vscode-languageclient');

  const bench = await Workbench.start({ vsix });
  t.after(() => bench.stop());
  await finishDemoInVSCode(bench);
});

test('cmake --install', needsNeovim, async (t) => {
  const home = createHome(t);
  const prefix = join(home.path, 'prefix');
  await run(['cmake', '--install', dirname(binary), '--prefix', prefix]);
  await finishDemoInTerminal(join(prefix, 'bin/interlude'), home);
  for (const file of ['man/man1/interlude.1', 'zsh/site-functions/_interlude']) {
    assert.ok(statSync(join(prefix, 'share', file)).size > 0, file);
  }

  const runtimePath = join(prefix, 'share/nvim/site/pack/interlude/opt/interlude.nvim');
  const env = { PATH: `${prefix}/bin:${home.env.PATH}` };
  await finishDemoInNeovim(await startNeovim(t, home, { runtimePath, options: {}, env }), home);
});

test('a plugin manager, given the git URL and the one build step', needsNeovim, async (t) => {
  const home = createHome(t);
  // Of the tree as it stands, so that changes are tested before they are committed.
  const origin = join(home.path, 'origin.git');
  const git = ['git', '--git-dir', origin, '--work-tree', repository, '-c', 'user.name=test', '-c', 'user.email='];
  await run(['git', 'init', '--bare', origin], { env: home.env });
  await run([...git, 'add', '--all'], { env: home.env, cwd: repository });
  await run([...git, 'commit', '--message', 'The tree under test'], { env: home.env, cwd: repository });

  const clone = join(home.path, 'interlude');
  await run(['git', 'clone', pathToFileURL(origin).href, clone], { env: home.env });
  assert.ok(!readdirSync(clone).includes('build'));
  // Under tests/run the compiler goes through ccache, which has the checkout's objects.
  await run(['packaging/build'], { cwd: clone, env: { CCACHE_BASEDIR: clone } });
  await finishDemoInNeovim(await startNeovim(t, home, { runtimePath: clone, options: {} }), home);
});
