import * as vscode from 'vscode';
import type { Questions } from '../questions/questions';
import { showError } from '../ui/errors';
import type { Backend, Ending } from './backend';
import { launchSettings } from './bootstrap';
import { describeLoss, unfinishedOf } from './unfinished';

const restartLimit = 3;
const restartWindowMinutes = 3;

const restart = { title: 'Restart', command: 'interlude.restartBackend' };
const openSettings = {
  title: 'Open Settings',
  command: 'workbench.action.openSettings',
  arguments: ['interlude.path'],
};

/** Keeps a backend running, within a limit, and tells the user when there is none and why. */
export class Supervisor implements vscode.Disposable {
  private crashTimes: number[] = [];
  private readonly status = vscode.window.createStatusBarItem('interlude.backend');
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly backend: Backend,
    private readonly questions: Questions,
  ) {
    this.status.name = 'Interlude Backend';
    this.status.text = '$(error) Interlude stopped';
    this.status.command = restart;
    this.status.backgroundColor = new vscode.ThemeColor('statusBarItem.errorBackground');
    this.subscriptions = vscode.Disposable.from(
      this.status,
      backend.onDidStart(() => {
        this.showStopped(undefined);
      }),
      backend.onDidFailToStart((reason) => {
        this.showStopped(reason);
        showError(`Interlude cannot start. ${reason}`, openSettings);
      }),
      backend.onDidEnd((ending) => {
        this.recover(ending);
      }),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (launchSettings.some((name) => change.affectsConfiguration(name))) void this.restart();
      }),
    );
  }

  restart(): Promise<void> {
    this.crashTimes = [];
    return this.backend.start();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private recover({ crashed, calls }: Ending): void {
    const lost = describeLoss(unfinishedOf(calls, this.questions.abandonAll()));
    if (!crashed) {
      if (lost) showError(`Interlude's backend was restarted. ${lost}`);
      return;
    }

    const since = Date.now() - restartWindowMinutes * 60_000;
    this.crashTimes = [...this.crashTimes.filter((time) => time > since), Date.now()];
    const loss = lost ?? 'No call or question was open in this window.';
    if (this.crashTimes.length <= restartLimit) {
      void this.backend.start();
      showError(`Interlude's backend crashed and was restarted. ${loss}`);
      return;
    }
    const reason =
      `Interlude's backend crashed ${this.crashTimes.length} times in ` +
      `${restartWindowMinutes} minutes and was not restarted.`;
    this.showStopped(reason);
    showError(`${reason} ${loss}`, restart);
  }

  private showStopped(reason: string | undefined): void {
    void vscode.commands.executeCommand('setContext', 'interlude.stopped', reason !== undefined);
    if (reason === undefined) {
      this.status.hide();
      return;
    }
    this.status.tooltip = `${reason} Click to restart.`;
    this.status.show();
  }
}
