// A user whose one server, "docs", wants a sign-in.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

import { startGuardedServer } from './guarded-server.mjs';
import { createHome, followLink, startEditor, textOf } from './index.mjs';

export const echo = async (editor, text = 'hello') => textOf(await editor.callTool('docs', 'echo', { text }));

/** `entry` adds to the server's config entry, and the rest is for startGuardedServer. */
export async function setUpSignIn(t, { entry, ...options } = {}) {
  const home = createHome(t);
  const server = await startGuardedServer(t, options);
  home.writeConfig({ docs: { ...server.entry, ...entry } });
  const folder = join(home.env.XDG_STATE_HOME, 'interlude/sign-ins');
  return {
    home,
    server,
    folder,
    openWindow: () => startEditor(home, { adapter: {} }),
    /** The file of the one account, if there is one. */
    storeFile: () => existsSync(folder) && readdirSync(folder).map((name) => join(folder, name)).find((file) => file.endsWith('.json')),
    /** Makes a call, and sees it through the sign-in that it needs. */
    async signIn(editor) {
      const call = echo(editor);
      await editor.answer(await editor.prompt(), 'open');
      await followLink(await home.nextOpened());
      return call;
    },
  };
}
