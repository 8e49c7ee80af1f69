// A Windows user's home, with a name that is not ASCII. Its BROWSER only records links.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';

import { createHome } from '../../e2e/support/index.mjs';

export const serverScript = join(import.meta.dirname, 'server.mjs');
export const serverEntry = (...args) => ({ command: process.execPath, args: [serverScript, ...args] });

export function createWindowsHome(t) {
  const home = createHome(t);
  const profile = join(home.path, 'Zoë 张');
  home.workspace = join(profile, 'my project');
  mkdirSync(home.workspace, { recursive: true });
  const recorder = home.write('opener.cjs', 'require("fs").appendFileSync(__dirname + "/opened", process.argv[2] + "\\n");');
  home.env = {
    Path: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    USERPROFILE: profile,
    APPDATA: join(profile, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(profile, 'AppData', 'Local'),
    BROWSER: `"${process.execPath}" ${recorder}`,
  };
  home.configFile = join(home.env.APPDATA, 'interlude', 'mcp.json');
  return home;
}

/** Does what a browser does with a link on loopback. Not with fetch, which fails under Wine. */
export async function visit(link) {
  while (link) {
    assert.match(new URL(link).hostname, /^(127\.0\.0\.1|localhost)$/);
    const [response] = await once(get(link), 'response');
    response.resume();
    link = response.headers.location && new URL(response.headers.location, link).href;
  }
}

export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
