import * as vscode from 'vscode';
import type { Commands } from '../ui/commands';
import { sayBriefly } from '../ui/errors';
import { type ActionName, actions, actionsFor } from './actions';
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

  const perform = (name: ActionName) => async (target: unknown) => {
    const candidates = questions.all().filter((each) => actionsFor(each).includes(name));
    const question = await choose(candidates, target);
    if (!question) return;
    if (name === 'copy' && question.isAsking) pages.show(question);
    else await actions[name].run(question);
  };

  const fill = async (target: unknown): Promise<void> => {
    const forms = questions.all().filter((each) => each.isAsking && each.interaction.fields);
    const question = await choose(forms, target);
    if (question?.wasRead) await actions.fill.run(question);
    else if (question) pages.show(question);
  };

  return {
    'interlude.question.show': show,
    'interlude.question.open': show,
    'interlude.question.copy': perform('copy'),
    'interlude.question.copyCode': perform('copyCode'),
    'interlude.question.fill': fill,
    'interlude.question.decline': perform('decline'),
    'interlude.question.retry': perform('retry'),
    'interlude.question.reopen': perform('reopen'),
    'interlude.question.paste': perform('paste'),
    'interlude.question.cancel': perform('cancel'),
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
      detail: question.interaction.headline,
    })),
    { placeHolder: 'Which interaction?' },
  );
  return picked?.question;
}
