// The notice that shows while the user is in the browser.

import * as vscode from 'vscode';
import { onLines, withoutBrackets, withoutLinks } from '../text';
import { reportingErrors } from '../ui/errors';
import { Notice } from '../ui/notice';
import { perform, titleOf } from './actions';
import type { Question, Questions } from './questions';

export function showWaits(questions: Questions): vscode.Disposable {
  const notices = new Map<Question, Notice>();
  return questions.onDidChange(({ question, before }) => {
    const { attention, progress } = question.interaction;
    // Not while the link opens: a closed notice lingers, and would stand beside the next one.
    const isShown = question.interaction.state === 'waiting' && question.isPutHere;
    // Only a new notice comes back to the front.
    if (!isShown || attention > (before?.attention ?? attention)) {
      notices.get(question)?.dispose();
      notices.delete(question);
    }
    if (!isShown) return;

    const notice =
      notices.get(question) ??
      new Notice(() => void reportingErrors(() => perform(question, 'cancel')));
    notices.set(question, notice);
    const fraction = progress?.fraction;
    notice.show(noticeText(question), fraction === undefined ? undefined : fraction * 100);
  });
}

/** A progress notice takes no buttons but Cancel, so the rest are links, ahead of any server's text. */
function noticeText(question: Question): string {
  const { interaction } = question;
  const id = encodeURIComponent(JSON.stringify([interaction.id]));
  const link = (title: string, name: string): string =>
    `[${title}](command:interlude.question.${name}?${id} "${title}")`;
  const links = interaction.actions
    .filter(({ choice }) => choice !== 'cancel')
    .map((action) => link(titleOf(question, action), action.choice));
  const [title = '', ...rest] = interaction.lines;
  return onLines([
    withoutBrackets(title),
    [...links, link('Details', 'show')].join(' · '),
    ...rest.map(withoutLinks),
  ]);
}
