// The notification that asks. VS Code may hide it or never show it, so its going says nothing: the
// question stays in the status bar and the view until the user answers.

import * as vscode from 'vscode';
import type { Interaction } from '../backend/protocol';
import { joined, shortened, withoutLinks } from '../text';
import { reportingErrors, sayBriefly } from '../ui/errors';
import { type Action, actions, actionsFor } from './actions';
import type { Pages } from './pages';
import type { Question, Questions } from './questions';
import { codeSentence, quotedMessage, whoWaits } from './wording';

/** VS Code cuts a notification at 1,000 characters, and a small window cuts it sooner. */
const notificationLength = 700;

export function askByNotification(questions: Questions, pages: Pages): vscode.Disposable {
  return questions.onDidChange(({ question, before }) => {
    const isNews = question.interaction.attention > (before?.attention ?? 0);
    if (question.isAsking && isNews && !pages.isVisible(question)) {
      void reportingErrors(() => ask(question, pages));
    }
  });
}

/** Whether a yes can be given without opening the page: all must fit, with nothing to stress. */
function fitsNotification(interaction: Interaction): boolean {
  return (
    interaction.kind !== 'trust' &&
    !interaction.link?.warnings.length &&
    wholePrompt(interaction).length <= notificationLength
  );
}

async function ask(question: Question, pages: Pages): Promise<void> {
  const { interaction } = question;
  const review: Action = { title: 'Review…', run: pages.show.bind(pages) };
  // Any button closes a notification, so those that leave the question open are not offered.
  const answers = actionsFor(question).filter((name) => name !== 'copyCode');
  const [text, offers] = fitsNotification(interaction)
    ? [wholePrompt(interaction), answers.map((name) => actions[name])]
    : [summary(interaction), [review, actions.decline, actions.dismiss]];

  const isWarning = Boolean(interaction.problem) || Boolean(interaction.link?.warnings.length);
  const picked = await (isWarning
    ? vscode.window.showWarningMessage(withoutLinks(text), ...offers)
    : vscode.window.showInformationMessage(withoutLinks(text), ...offers));
  if (!picked) return;
  // An extension cannot take a notification down, so it may outlive its question.
  if (!question.isAsking) {
    sayBriefly(`That question from "${interaction.server}" is no longer open.`);
    return;
  }
  // Only the page can show a code large.
  const isYes = picked === actions.open || picked === actions.copy;
  if (isYes && interaction.link?.deviceCode) pages.show(question);
  await picked.run(question);
}

function opening(interaction: Interaction): string {
  const warnings = interaction.link?.warnings.map(({ message }) => `Warning: ${message}`) ?? [];
  return joined([
    `${interaction.headline}.`,
    whoWaits(interaction),
    interaction.link?.origin,
    interaction.problem,
    ...warnings,
    codeSentence(interaction),
  ]);
}

function wholePrompt(interaction: Interaction): string {
  const { link } = interaction;
  return joined([
    opening(interaction),
    joined([link && `Link: ${link.url}`, quotedMessage(interaction)], ' — '),
  ]);
}

function summary(interaction: Interaction): string {
  const rest = interaction.link ? 'Review the whole link before it opens.' : undefined;
  return shortened(joined([opening(interaction), rest]), notificationLength);
}
