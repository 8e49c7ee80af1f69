// Each package for $INTERLUDE_TARGET, unpacked outside the checkout, up to the demo's result.
// tests/platforms runs this, having set up Wine or qemu.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { createHome } from '../../e2e/support/index.mjs';

const target = process.env.INTERLUDE_TARGET;
const isWindows = target.startsWith('win32');
const emulation = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(WINE|QEMU)/.test(name)));

const dist = mkdtempSync(join(tmpdir(), 'interlude-dist-'));
after(() => rmSync(dist, { recursive: true }));
execFileSync(join(import.meta.dirname, '../../../packaging/package'), [target, dist]);

const packages = [
  ['the plain archive', /^interlude-.*\.(zip|gz)$/, 'interlude'],
  ['the Neovim archive', /^interlude\.nvim-/, 'interlude.nvim'],
  ['the VSIX', /\.vsix$/, 'extension'],
  ...(isWindows ? [] : [['the .deb', /\.deb$/, 'usr']]),
];

for (const [name, pattern, folder] of packages) {
  test(`${name} for ${target}`, async (t) => {
    const home = createHome(t);
    const file = join(dist, readdirSync(dist).find((each) => pattern.test(each)));
    if (folder === 'usr') execFileSync('dpkg-deb', ['--extract', file, home.path]);
    else execFileSync('cmake', ['-E', 'tar', 'xf', file], { cwd: home.path });

    const notices = readFileSync(join(home.path, folder, folder === 'usr' ? 'share/doc/interlude' : '', 'ThirdPartyNotices.txt'), 'utf8');
    assert.equal(/^curl \d/m.test(notices), isWindows);

    const program = join(home.path, folder, 'bin', isWindows ? 'interlude.exe' : 'interlude');
    const [command, ...args] = isWindows ? ['wine', program, 'demo'] : [program, 'demo'];
    const { status, stdout, stderr } = await home.run(args, { command, env: emulation });
    assert.equal(status, 0, stderr);
    assert.match(stdout, /Your inbox has 3 messages/);
  });
}
