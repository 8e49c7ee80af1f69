import * as vscode from 'vscode';
import type { Choice } from '../backend/protocol';
import type { Commands } from '../ui/commands';
import { sayBriefly } from '../ui/errors';
import { perform } from './actions';
import type { Pages } from './pages';
import { Question, type Questions } from './questions';
import { describeQuestion } from './view';

/**
 * Each command takes a row of the view or an interaction's id, or else asks which. None says yes to
 * a link or an entry, as other extensions and chat can run commands: they open the page instead.
 * So does the command for a form, until its message has been read.
 */
export function questionCommands(questions: Questions, pages: Pages): Commands {
  const show = async (target: unknown): Promise<void> => {
    const question = await choose(questions.all(), target);
    if (question) pages.show(question);
  };

  const act = (choice: Choice) => async (target: unknown) => {
    const candidates = questions.all().filter((each) => each.offered(choice));
    const question = await choose(candidates, target);
    if (!question) return;
    const opensForm = choice === 'submit' && question.wasRead;
    if (question.offered(choice)?.isYes && !opensForm) pages.show(question);
    else await perform(question, choice);
  };

  return {
    'interlude.question.show': show,
    'interlude.question.open': act('open'),
    'interlude.question.copy': act('copy'),
    'interlude.question.copyCode': act('copyCode'),
    'interlude.question.fill': act('submit'),
    'interlude.question.decline': act('decline'),
    'interlude.question.retry': act('retry'),
    'interlude.question.reopen': act('reopen'),
    'interlude.question.paste': act('paste'),
    'interlude.question.cancel': act('cancel'),
  };
}

async function choose(candidates: Question[], target: unknown): Promise<Question | undefined> {
  const matches = candidates.filter((question) => {
    if (target instanceof Question) return question === target;
    return typeof target !== 'number' || question.interaction.id === target;
  });
  if (matches.length === 0) sayBriefly('Nothing is waiting for that.');
  if (matches.length <= 1) return matches[0];

  const picked = await vscode.window.showQuickPick(
    matches.map((question) => ({
      question,
      label: question.interaction.server,
      description: describeQuestion(question),
      detail: question.interaction.title,
    })),
    { placeHolder: 'Which interaction?' },
  );
  return picked?.question;
}
