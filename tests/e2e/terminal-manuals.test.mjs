// The man page, and completion as it is installed, by pressing Tab in each real shell.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { binary, createHome } from './support/index.mjs';
import { startTerminal } from './support/terminal.mjs';

async function installed(t) {
  const home = createHome(t);
  const share = join(home.path, 'share');
  const { status, stderr } = await home.run([binary, share], { command: join(import.meta.dirname, '../../packaging/manuals') });
  assert.equal(status, 0, stderr);
  return { home, share };
}

const shells = {
  bash(home, share) {
    home.write('.bashrc', `PS1='bash> '; source ${share}/bash-completion/completions/interlude`);
  },
  zsh(home, share) {
    home.write('.zshrc', `PS1='zsh> '; fpath+=(${share}/zsh/site-functions); autoload -U compinit; compinit -u -D`);
  },
  fish(home, share) {
    const prompt = "function fish_prompt; echo 'fish> '; end; set fish_autosuggestion_enabled 0";
    home.write('.config/fish/config.fish', `${prompt}; set -p fish_complete_path ${share}/fish/vendor_completions.d`);
    // Without this folder, which fish 4 has moved, it reads every man page in the background.
    for (const folder of ['.local/share', '.cache']) home.write(`${folder}/fish/generated_completions/none`, '');
  },
};

for (const [shell, setUp] of Object.entries(shells)) {
  test(`${shell} completes commands, options, servers, inputs and files`, async (t) => {
    const { home, share } = await installed(t);
    setUp(home, share);
    home.write(home.configFile, { inputs: [{ id: 'api-key' }], servers: { mailbox: { command: 'x' }, 'ma$(id)': { command: 'x' } } });
    home.write('workspace/other.json', { servers: { calendar: { command: 'x' } } });
    const terminal = await startTerminal(t, home);
    await terminal.enter(shell);
    await terminal.shows(`${shell}> `);
    for (const [typed, rest] of [
      ['hist', 'ory'],
      ['history --cl', 'ear'],
      ['call ma', 'ilbox'],
      ['trust rev', 'oke'],
      ['secret set ', 'api-key'],
      ['list --config oth', 'er.json'],
      ['--config other.json log ', 'calendar'],
    ]) {
      await terminal.type(`interlude ${typed}\t`);
      await terminal.shows(`${shell}> interlude ${typed}${rest}`);
      await terminal.press('C-u');
    }
  });
}

test('the man page is sound, and has every command of the help', async (t) => {
  const { home, share } = await installed(t);
  const mandoc = (...args) => home.run([...args, join(share, 'man/man1/interlude.1')], { command: 'mandoc' });
  assert.equal((await mandoc('-Tlint', '-Wwarning')).stdout.replace(/.*missing date.*\n/, ''), '');
  const page = (await mandoc('-Tascii')).stdout.replaceAll(/.\cH/g, '');
  const commands = /Commands:\n([^]*?)\n\n/.exec((await home.run(['--help'])).stdout)[1].match(/^ {2}\S+/gm);
  assert.ok(commands.length > 15);
  for (const command of commands) assert.match(page, new RegExp(`^ {3}interlude ${command.trim()}\\b`, 'm'));
  assert.ok(page.includes(`interlude call interlude-demo echo '{"text": "hello"}'`));
});
