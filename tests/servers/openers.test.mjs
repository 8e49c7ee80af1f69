// Programs that open a link with Go's and Rust's usual packages, as Debian has them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

import { desktops, setDefaultBrowser } from '../e2e/support/desktops.mjs';
import { createHome, startEditor, textOf } from '../e2e/support/index.mjs';
import { leaveTheNetwork } from '../e2e/support/published-server.mjs';

leaveTheNetwork();

const inGo = (module, opening) => (home) => {
  const source = home.write('main.go', `package main\nimport ("os"; "${module}")\nfunc main() { if ${opening}(os.Args[1]) != nil { os.Exit(1) } }\n`);
  const env = { ...process.env, GO111MODULE: 'off', GOPATH: '/usr/share/gocode', CGO_ENABLED: '0' };
  execFileSync('go', ['build', '-o', join(home.path, 'program'), source], { env });
  return join(home.path, 'program');
};

const inRust = (crate, opening) => (home) => {
  home.write('crate/Cargo.toml', `[package]\nname = "program"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\n${crate} = "*"\n`);
  home.write('crate/.cargo/config.toml', '[source.crates-io]\nreplace-with = "debian"\n[source.debian]\ndirectory = "/usr/share/cargo/registry"\n');
  const cwd = dirname(dirname(home.write('crate/src/main.rs', `fn main() { ${opening}(std::env::args().nth(1).unwrap()).unwrap(); }\n`)));
  execFileSync('cargo', ['build', '--offline', '--quiet'], { cwd });
  return join(cwd, 'target/debug/program');
};

const packages = {
  "Go's cli/browser": inGo('github.com/cli/browser', 'browser.OpenURL'),
  "Go's skratchdot/open-golang": inGo('github.com/skratchdot/open-golang/open', 'open.Run'),
  "Go's toqueteos/webbrowser": inGo('github.com/toqueteos/webbrowser', 'webbrowser.Open'),
  "Rust's open": inRust('open', 'open::that'),
  "Rust's opener": inRust('opener', 'opener::open_browser'),
};

for (const [name, build] of Object.entries(packages)) {
  test(`${name} waits for a yes on every desktop`, async (t) => {
    const home = createHome(t);
    const program = build(home);
    setDefaultBrowser(home);
    home.writeConfig({ web: { command: process.execPath, args: [join(import.meta.dirname, '../e2e/support/opening-server.mjs')] } });
    const editor = await startEditor(home, { adapter: {} });

    for (const [index, desktop] of Object.values(desktops).entries()) {
      const link = `https://accounts.example.com/authorize?response_type=code&client_id=c1&state=${index}`;
      // Some of them give up at once without a display.
      const env = { DISPLAY: 'none', ...desktop };
      assert.equal(JSON.parse(textOf(await editor.callTool('web', 'run', { command: [program, link], env }))).status, 0);
      const prompt = await editor.interaction('asking');
      assert.equal(prompt.link.url, link);
      await editor.answer(prompt, 'decline');
    }
    assert.deepEqual(home.opened(), []);
  });
}
