// The notice that shows while the user is in the browser.

import * as vscode from 'vscode';
import { joined, withoutBrackets, withoutLinks } from '../text';
import { reportingErrors } from '../ui/errors';
import { Notice } from '../ui/notice';
import { actions, actionsFor } from './actions';
import type { Question, Questions } from './questions';
import { codeSentence, quotedMessage, waitingHeadline, whoWaits } from './wording';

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
      new Notice(() => void reportingErrors(() => actions.cancel.run(question)));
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
  const links = actionsFor(question)
    .filter((name) => name !== 'cancel' && (name !== 'copy' || interaction.link?.copyFirst))
    .map((name) => link(actions[name].title, name));
  const words = joined(
    [
      interaction.problem,
      interaction.progress?.message,
      whoWaits(interaction),
      quotedMessage(interaction),
    ],
    ' — ',
  );
  return joined([
    withoutBrackets(joined([`${waitingHeadline(interaction)}.`, codeSentence(interaction)])),
    [...links, link('Details', 'show')].join(' · '),
    words && `— ${withoutLinks(words)}`,
  ]);
}
