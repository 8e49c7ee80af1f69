// The openers that servers run, as real processes. The rules are in tests/scenario/caught_links_test.cpp.
import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

import { desktops, setDefaultBrowser } from './support/desktops.mjs';
import { binary, createHome, startEditor, textOf, until } from './support/index.mjs';
import { startTerminal } from './support/terminal.mjs';

const entry = { command: process.execPath, args: [join(import.meta.dirname, 'support/opening-server.mjs')] };
const link = 'https://accounts.example.com/authorize?response_type=code&client_id=c1&state=a%20b';

/** `run` has the server run a command, and gives its `{ status, stdout }`. */
async function start(t, { env, more } = {}) {
  const home = createHome(t);
  home.writeConfig({ web: { ...entry, ...more } });
  const editor = await startEditor(home, { adapter: {}, env: env?.(home) });
  const run = async (command, env) => JSON.parse(textOf(await editor.callTool('web', 'run', { command, env })));
  return { home, editor, run };
}

const npmOpen = [process.execPath, '--input-type=module', '-e', `await (await import('${import.meta.resolve('open')}')).default(process.argv[1])`];
const pythonOpen = ['python3', '-c', 'import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))'];

test("what npm's, Python's, Go's and Rust's packages run waits for a yes", async (t) => {
  const { home, editor, run } = await start(t);
  setDefaultBrowser(home);

  const openers = [
    ...Object.entries(desktops).flatMap(([name, env]) => [[`npm open, ${name}`, npmOpen, env], [`Python, ${name}`, pythonOpen, env]]),
    ...['xdg-open', 'x-www-browser', 'www-browser', 'wslview'].map((name) => [`Go, ${name}`, [name]]),
    ...['gio open', 'gnome-open', 'kde-open'].map((name) => [`Rust open, ${name}`, name.split(' ')]),
    ['Rust webbrowser', ['sh', '-c', '$BROWSER "$0"']],
    ['open', ['open', '-a', 'Safari']],
    ['a child that is given only PATH', ['sh', '-c', 'env -i PATH="$PATH" xdg-open "$0"']],
  ];
  for (const [index, [name, command, env]] of openers.entries()) {
    await t.test(name, async () => {
      assert.equal((await run([...command, `${link}${index}`], env)).status, 0);
      const prompt = await editor.interaction('asking');
      assert.equal(prompt.link.url, `${link}${index}`);
      await editor.answer(prompt, 'decline');
    });
  }
  assert.deepEqual(home.opened(), []);

  await run(['xdg-open', link]);
  await editor.answer(await editor.interaction('asking'), 'open');
  assert.equal(await home.nextOpened(), link);
});

test('a blocked link exits with 1, and what is no link reaches the real program unchanged', async (t) => {
  const env = (home) => ({ PATH: `${dirname(home.write('bin/gio', '#!/bin/sh\nprintf "%s|" "$@" "$BROWSER"; exit 7', 0o755))}:${home.env.PATH}` });
  const { home, editor, run } = await start(t, { env });
  assert.equal((await run(['xdg-open', 'http://example.com/'])).status, 1);
  assert.deepEqual(await run(['gio', 'open', 'my notes.txt']), { status: 7, stdout: `open|my notes.txt|${home.env.BROWSER}|` });
  assert.deepEqual(await run(['gio', 'info', link]), { status: 7, stdout: `info|${link}|${home.env.BROWSER}|` });
  assert.equal((await run(['enlightenment_open', 'notes.txt'])).status, 127);
  await run(['sh', '-c', '$BROWSER report.html']);
  assert.deepEqual(home.opened(), ['report.html']);
  assert.deepEqual(editor.all('interlude/interaction'), []);
});

test("an Interlude that a server runs finds the user's own browser", async (t) => {
  const { home, run } = await start(t);
  const plain = home.write('plain.json', { servers: { web: { ...entry, catchLinks: false } } });
  const { stdout } = await run([binary, 'call', '--config', plain, 'web', 'run', JSON.stringify({ command: ['sh', '-c', 'echo "$BROWSER $PATH"'] })]);
  assert.equal(JSON.parse(stdout).stdout, `${home.env.BROWSER} ${home.env.PATH}\n`);
});

for (const [how, end] of Object.entries({ 'shut down': (editor) => editor.close(), killed: (editor) => editor.process.kill('SIGKILL') })) {
  test(`the stand-ins are private, and gone once Interlude is ${how}`, async (t) => {
    const { editor, run } = await start(t);
    const folder = dirname((await run(['printenv', 'BROWSER'])).stdout);
    assert.equal(statSync(folder).mode & 0o077, 0);
    assert.ok(readdirSync(folder).includes('xdg-open'));
    await end(editor);
    await until('the folder to go', () => !existsSync(folder));
  });
}

for (const [name, folder] of Object.entries({ 'very long': 'long-name/'.repeat(20), 'full of blanks': 'my run: folder', unusable: 'opened/run' })) {
  test(`links are caught with a read-only state folder, and a runtime folder that is ${name}`, async (t) => {
    const env = (home) => {
      chmodSync(dirname(home.write('state/none', '')), 0o500);
      return { XDG_STATE_HOME: join(home.path, 'state'), XDG_RUNTIME_DIR: join(home.path, folder) };
    };
    const { home, editor, run } = await start(t, { env });
    assert.equal((await run(['sh', '-c', '$BROWSER "$0"', link])).status, 0);
    assert.equal((await editor.interaction('asking')).link.url, link);
    chmodSync(join(home.path, 'state'), 0o700);
  });
}

test('a terminal command keeps its server until the redirect has come, here by a paste', async (t) => {
  const home = createHome(t);
  home.writeConfig({ web: entry });
  const terminal = await startTerminal(t, home);
  await terminal.run('interlude call web sign_in');
  assert.match(await terminal.shows('Open example.com?'), /The server tried to open this page itself/);
  await terminal.enter('y');
  const redirect = new URL(await home.nextOpened()).searchParams.get('redirect_uri');
  await terminal.shows('paste that address here');
  await terminal.enter(`${redirect}?code=k&state=s1`);
  assert.equal(await terminal.status(), 0);
  assert.equal(readFileSync(join(home.workspace, 'redirected'), 'utf8'), '/callback?code=k&state=s1');
  assert.match(await terminal.text(), /Finish signing in in your browser/);
});

test('Ctrl-C during that wait still gives the result', async (t) => {
  const home = createHome(t);
  home.writeConfig({ web: entry });
  const terminal = await startTerminal(t, home);
  await terminal.run('interlude call web sign_in');
  await terminal.shows('Open example.com?');
  await terminal.enter('y');
  await terminal.shows('[r] Done');
  await terminal.press('C-c');
  await terminal.shows('Finish signing in in your browser');
});

test('the terminal shows a device code from stderr', async (t) => {
  const home = createHome(t);
  const words = 'To sign in, use a web browser to open the page https://microsoft.com/devicelogin and enter the code QX7RT2LMA to authenticate.';
  home.writeConfig({ web: { command: 'sh', args: ['-c', 'echo "$0" >&2; cat > /dev/null', words] } });
  const terminal = await startTerminal(t, home);
  await terminal.run('interlude list web');
  assert.match(await terminal.shows('Open microsoft.com?'), /printed this link in its log[^]*Code +QX7RT2LMA/);
  await terminal.enter('n');
  assert.equal(await terminal.status(), 4);
});
