// Each adapter's own code finds interlude.exe where its package has it, and starts it. Neither editor
// runs under Wine, so VS Code's API is a stand-in, and Linux's Neovim is told that it is on Windows.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';

import { binary } from '../../e2e/support/index.mjs';
import { repository, startNeovim } from '../../editors/neovim/support/neovim.mjs';
import { createWineHome, inWine } from '../support/wine.mjs';

test("the VS Code extension's launcher, in node.exe", async (t) => {
  const home = createWineHome(t);
  const extension = join(home.path, 'Zoë & co');
  cpSync(binary, join(extension, 'bin/interlude.exe'));
  const sources = join(repository, 'host-adapters/vscode/src');
  createRequire(join(sources, 'any'))('esbuild').buildSync({
    entryPoints: [join(sources, 'backend/bootstrap.ts')],
    outfile: join(extension, 'bootstrap.js'),
    bundle: true,
    platform: 'node',
    alias: { vscode: home.write('vscode.js', 'export const workspace = { getConfiguration: () => ({ get: () => "" }) };') },
  });
  const script = home.write(
    join(extension, 'start.js'),
    `const { findBinary, spawnBackend } = require('./bootstrap.js');
    spawnBackend(findBinary(__dirname)).then((backend) => {
      const request = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: { capabilities: {} } });
      backend.stdin.write('Content-Length: ' + request.length + '\\r\\n\\r\\n' + request);
      backend.stdout.on('data', (answer) => {
        require('fs').appendFileSync(__dirname + '/answer', answer);
        if (answer.includes('}')) backend.stdin.end();
      });
    });`,
  );
  // Node cannot use a pipe that comes from outside Wine.
  const line = 'wine "$0" "$1" </dev/null >log 2>&1; cat log "$2"';
  const { stdout } = await home.run(['-c', line, process.env.WINDOWS_NODE, inWine(script), join(extension, 'answer')], { command: 'sh' });
  assert.match(stdout, /"serverInfo":\{"name":"interlude"/);
});

test('the Neovim plugin', async (t) => {
  const home = createWineHome(t);
  const plugin = join(home.path, 'interlude.nvim');
  cpSync(join(repository, 'host-adapters/neovim'), plugin, { recursive: true });
  home.write(join(plugin, 'bin/interlude.exe'), `#!/bin/sh\nexec wine '${binary}' "$@"\n`, 0o755);
  const neovim = await startNeovim(t, home, { runtimePath: plugin, options: {} });
  await neovim.lua("local has = vim.fn.has; vim.fn.has = function(feature) return feature == 'win32' and 1 or has(feature) end");
  await neovim.type(':Interlude demo<CR>');
  await neovim.sees('Approve the demo page', ':Interlude to answer');
});
