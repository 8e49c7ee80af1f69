// Joins the parts. The extension draws and forwards; `interlude serve` decides.

import * as vscode from 'vscode';
import type { InterludeApi } from '../api';
import { offerToChat, offerToTerminals } from './agents';
import { createApi } from './api';
import { Backend } from './backend/backend';
import { Supervisor } from './backend/supervisor';
import { reportLossOnReload } from './backend/unfinished';
import { ArgumentsDocument } from './calls/arguments-document';
import { callCommands } from './calls/commands';
import { LastArguments } from './calls/last-arguments';
import { Results } from './calls/results';
import { Runner } from './calls/runner';
import { questionCommands } from './questions/commands';
import { askByNotification } from './questions/consent';
import { Pages } from './questions/pages';
import { Questions } from './questions/questions';
import { showInStatusBar } from './questions/status';
import { showInView } from './questions/view';
import { showWaits } from './questions/waiting';
import { serverCommands } from './servers/commands';
import { configCommands } from './servers/configure';
import { Roster } from './servers/roster';
import { ServersView } from './servers/view';
import { registerCommands } from './ui/commands';

let shutDown: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): InterludeApi {
  const own = <Part extends vscode.Disposable>(part: Part): Part => {
    context.subscriptions.push(part);
    return part;
  };
  const log = own(vscode.window.createOutputChannel('Interlude', { log: true }));
  const backend = new Backend(context.extensionPath, log);
  const questions = own(new Questions(backend));
  const supervisor = own(new Supervisor(backend, questions));
  const roster = own(new Roster(backend));
  const serversView = own(new ServersView(backend, roster));
  const pages = own(new Pages(questions, vscode.Uri.joinPath(context.extensionUri, 'media')));
  const results = own(new Results());
  const last = new LastArguments(context, log);
  const lossReport = own(reportLossOnReload(backend, questions, context.workspaceState));

  context.subscriptions.push(
    askByNotification(questions, pages),
    showWaits(questions),
    showInStatusBar(questions),
    showInView(questions),
    offerToChat(backend, roster),
    offerToTerminals(backend, context.environmentVariableCollection),
    reportWindowChanges(backend),
    registerCommands({
      ...questionCommands(questions, pages),
      ...serverCommands(backend, results),
      ...configCommands(backend),
      ...callCommands({
        backend,
        results,
        runner: new Runner(backend, questions, results),
        document: own(new ArgumentsDocument(last)),
        last,
      }),
      'interlude.refresh': () => serversView.refresh(),
      'interlude.restartBackend': () => supervisor.restart(),
      'interlude.showLog': () => {
        log.show();
      },
    }),
  );

  void backend.start();
  shutDown = () => {
    lossReport.dispose();
    supervisor.dispose();
    return backend.stop();
  };
  return createApi(backend, roster);
}

export async function deactivate(): Promise<void> {
  await shutDown?.();
}

function reportWindowChanges(backend: Backend): vscode.Disposable {
  let wasFocused = vscode.window.state.focused;
  return vscode.Disposable.from(
    // This also fires when the user goes idle or comes back to the keyboard.
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused && !wasFocused) backend.reportFocus();
      wasFocused = focused;
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => {
      backend.reportTrustGranted();
    }),
  );
}
