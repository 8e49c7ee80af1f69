// For tests that Linux's Node runs, with $WINEPREFIX set and $WINDOWS_NODE naming node.exe.
import { createHome } from '../../e2e/support/index.mjs';

export const inWine = (path) => `Z:${path.replaceAll('/', '\\')}`;

export function createWineHome(t) {
  const home = createHome(t);
  delete home.env.BROWSER;
  for (const name of ['WINEPREFIX', 'WINEDEBUG', 'WINEDLLOVERRIDES']) home.env[name] = process.env[name];
  home.wine = (...args) => home.run(args, { command: 'wine' });
  return home;
}
