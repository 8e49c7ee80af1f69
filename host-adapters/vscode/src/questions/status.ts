import * as vscode from 'vscode';
import { shortened, withoutIcons } from '../text';
import type { Question, Questions } from './questions';

/** Keeps every open question within a click, whatever became of its notification. */
export function showInStatusBar(questions: Questions): vscode.Disposable {
  const item = vscode.window.createStatusBarItem(
    'interlude.questions',
    vscode.StatusBarAlignment.Right,
  );
  item.name = 'Interlude';
  item.command = 'interlude.question.show';

  const subscription = questions.onDidChange(() => {
    const asking = questions.all().filter(({ isAsking }) => isAsking);
    const waiting = questions.all().filter(({ isWaiting }) => isWaiting);
    if (asking.length + waiting.length === 0) {
      item.hide();
      return;
    }
    const needsAnswer = asking.length > 0;
    item.text = needsAnswer
      ? `$(bell-dot) ${subject(asking)} asking`
      : `$(watch) ${subject(waiting)} waiting`;
    item.backgroundColor = asking.some(({ isPutHere }) => isPutHere)
      ? new vscode.ThemeColor('statusBarItem.warningBackground')
      : undefined;
    item.tooltip = [...asking, ...waiting].map(({ interaction }) => interaction.title).join('\n');
    item.show();
  });
  return vscode.Disposable.from(item, subscription);
}

function subject(questions: Question[]): string {
  const servers = [...new Set(questions.map(({ interaction }) => interaction.server))];
  if (servers.length > 1) return `${servers.length} servers are`;
  return `${withoutIcons(shortened(servers.join(), 24))} is`;
}
