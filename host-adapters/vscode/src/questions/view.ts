import * as vscode from 'vscode';
import { counted, joined } from '../text';
import type { Question, Questions } from './questions';

const subjects = { link: 'link', signIn: 'sign-in', form: 'form', trust: 'trust' };

/** The Interactions view. Its badge counts the questions that want an answer. */
export function showInView(questions: Questions): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Question>('interlude.interactions', {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (parent) => (parent ? [] : questions.all()),
      getTreeItem: rowFor,
    },
  });
  const subscription = questions.onDidChange(() => {
    const value = questions.all().filter(({ isAsking }) => isAsking).length;
    view.badge = { value, tooltip: `${counted(value, 'question')} to answer` };
    changed.fire();
  });
  return vscode.Disposable.from(view, changed, subscription);
}

export function describeQuestion({ interaction }: Question): string {
  const { state, kind, link, progress, callers } = interaction;
  return joined(
    [state, link?.domain ?? subjects[kind], link?.deviceCode, progress?.message, ...callers],
    ' · ',
  );
}

function rowFor(question: Question): vscode.TreeItem {
  const { interaction } = question;
  const row = new vscode.TreeItem(interaction.server);
  row.description = describeQuestion(question);
  row.tooltip = interaction.lines.join('\n');
  row.iconPath = question.isAsking
    ? new vscode.ThemeIcon('bell-dot', new vscode.ThemeColor('list.warningForeground'))
    : new vscode.ThemeIcon(question.isWaiting ? 'watch' : 'ellipsis');
  row.contextValue = interaction.actions.map(({ choice }) => choice).join(' ');
  row.command = { title: 'Show', command: 'interlude.question.show', arguments: [question] };
  return row;
}
