// The set-ups that most of these tests begin with: a home, one server named "mail", and Neovim.
import { createHome, startScriptedServer, startSdkServer } from '../../../e2e/support/index.mjs';
import { startNeovim } from './neovim.mjs';

/** The environment of a login with no browser in reach. */
export const overSsh = { SSH_TTY: '/dev/pts/0', BROWSER: undefined };

async function startWith(t, server, { settings, ...editor }) {
  const home = createHome(t);
  home.writeConfig({ mail: server.entry }, settings);
  return { home, server, neovim: await startNeovim(t, home, editor) };
}

export async function withSdkServer(t, editor = {}) {
  return startWith(t, await startSdkServer(t), editor);
}

export async function withScriptedServer(t, { tools = ['send'], capabilities, ...editor } = {}) {
  return startWith(t, await startScriptedServer(t, { tools, capabilities }), editor);
}

/** Calls a scripted server's tool, and has it refuse until the user has been to `url`. */
export async function refuseWithLink({ neovim, server }, url, message = 'Connect your account.') {
  await neovim.type(':Interlude call mail send {}<CR>');
  const elicitations = [{ mode: 'url', elicitationId: 'first', url, message }];
  (await server.next('tools/call')).fail({ code: -32042, message: 'URL elicitation required', data: { elicitations } });
}

/** For init.lua: a callback `record`, which keeps what it is given in the list `answers`. */
export const recordAnswers = `
  _G.answers = {}
  function _G.record(err, result, text)
    table.insert(answers, { err = err, result = result, text = text })
  end`;
