// The notification that asks. VS Code may hide it or never show it, so its going says nothing: the
// question stays in the status bar and the view until the user answers.

import * as vscode from 'vscode';
import type { Action, Interaction, Warning } from '../backend/protocol';
import { onLines, shortened, withoutLinks } from '../text';
import { reportingErrors, sayBriefly } from '../ui/errors';
import { perform, titleOf } from './actions';
import type { Pages } from './pages';
import type { Question, Questions } from './questions';

/** VS Code cuts a notification at 1,000 characters, and a small window cuts it sooner. */
const notificationLength = 800;

export function askByNotification(questions: Questions, pages: Pages): vscode.Disposable {
  return questions.onDidChange(({ question, before }) => {
    const isNews = question.interaction.attention > (before?.attention ?? 0);
    if (question.isAsking && isNews && !pages.isVisible(question)) {
      void reportingErrors(() => ask(question, pages));
    }
  });
}

/** Whether a yes can be given without opening the page: all must fit, with nothing to stress. */
function fitsNotification({ kind, link, lines }: Interaction): boolean {
  return kind !== 'trust' && !link?.warnings.length && onLines(lines).length <= notificationLength;
}

async function ask(question: Question, pages: Pages): Promise<void> {
  const { interaction } = question;
  const fits = fitsNotification(interaction);
  const text = withoutLinks(fits ? onLines(interaction.lines) : summary(interaction));
  const offers: { title: string; action?: Action }[] = interaction.actions
    // Any button closes a notification, so one that leaves the question open is not offered.
    .filter(({ choice, isYes }) => choice !== 'copyCode' && (fits || !isYes))
    .map((action) => ({ title: titleOf(question, action), action }));
  if (!fits) offers.unshift({ title: 'Review…' });

  const isWarning = Boolean(interaction.problem) || Boolean(interaction.link?.warnings.length);
  const picked = await (isWarning
    ? vscode.window.showWarningMessage(text, ...offers)
    : vscode.window.showInformationMessage(text, ...offers));
  if (!picked) return;
  // An extension cannot take a notification down, so it may outlive its question.
  if (!question.isAsking) {
    sayBriefly('That question is no longer open.');
    return;
  }
  // Only the page can show a code large.
  const { action } = picked;
  if (!action || (action.isYes && interaction.link?.deviceCode)) pages.show(question);
  if (action) await perform(question, action.choice);
}

/** The backend's lines, less the link and the message, which must not be shown in part. */
function summary({ title, notes, problem, link, lines }: Interaction): string {
  const lineWith = ({ message }: Warning) => lines.find((line) => line.endsWith(message));
  const warnings = link?.warnings.map(lineWith) ?? [];
  return shortened(onLines([title, ...notes, problem, ...warnings]), notificationLength);
}
