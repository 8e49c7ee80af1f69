// The extension in real VS Code. The suites share one workbench, so they run in this one process.
// $SCREENSHOTS names a folder for a picture of how each test ended.
import { describe } from 'node:test';

import { agents } from './suites/agents.mjs';
import { backend } from './suites/backend.mjs';
import { calls } from './suites/calls.mjs';
import { caughtLinks } from './suites/caught-links.mjs';
import { consent } from './suites/consent.mjs';
import { forms } from './suites/forms.mjs';
import { links } from './suites/links.mjs';
import { servers } from './suites/servers.mjs';
import { signIn } from './suites/sign-in.mjs';
import { shareWorkbench } from './support/shared.mjs';

describe('VS Code', () => {
  shareWorkbench();
  for (const suite of [consent, links, caughtLinks, forms, calls, servers, signIn, agents, backend]) describe(suite.name, suite);
});
