// Carries out the actions that the backend offers. Notifications, the page and the view draw them.

import * as vscode from 'vscode';
import { throughForwardedPort } from '../backend/browser';
import type { Action, Choice } from '../backend/protocol';
import { joined, messageOf, withoutLinks } from '../text';
import { sayBriefly } from '../ui/errors';
import { fillForm } from '../ui/form';
import type { Question } from './questions';

/** The choices that take more than telling the backend. */
const performers: Partial<Record<Choice, (question: Question) => Promise<void>>> = {
  copy: copyLink,
  copyCode,
  submit: fillIn,
  paste: pasteAddress,
};

export function perform(question: Question, choice: Choice): Promise<void> {
  return performers[choice]?.(question) ?? question.answer({ choice });
}

/** On a button. As is usual in VS Code, one that asks for more ends in an ellipsis. */
export function titleOf({ interaction }: Question, { choice, label }: Action): string {
  if (choice === 'submit' && interaction.fields?.length) return 'Fill In…';
  return inTitleCase(label) + (choice === 'paste' ? '…' : '');
}

function inTitleCase(label: string): string {
  return label.replace(/ \w/g, (start) => start.toUpperCase());
}

/** While asking, this is a yes: the user opens the link themselves. */
async function copyLink(question: Question): Promise<void> {
  const { link } = question.interaction;
  if (!link) return;
  await vscode.env.clipboard.writeText(await throughForwardedPort(link.url));
  sayBriefly('Link copied. Open it in your browser.');
  if (question.isAsking) await question.answer({ choice: 'copy' });
}

async function copyCode({ interaction }: Question): Promise<void> {
  if (!interaction.link?.deviceCode) return;
  await vscode.env.clipboard.writeText(interaction.link.deviceCode);
  sayBriefly('Code copied. Paste it on the page.');
}

async function fillIn(question: Question): Promise<void> {
  const { title, attribution, message, fields = [], actions } = question.interaction;
  if (fields.length === 0) return question.answer({ choice: 'submit' });

  question.wasRead = true;
  const filled = await fillForm({
    title,
    message: joined([attribution, message]),
    fields,
    draft: question.draft,
    submit: `$(send) ${actions.find(({ isYes }) => isYes)?.label ?? ''}`,
    exits: actions
      .filter(({ isYes }) => !isYes)
      .map(({ choice, label }) => [choice, `$(close) ${inTitleCase(label)}`]),
    check: (values) => question.check(values),
    token: question.token,
  });
  if (!filled) return;
  const { exit, values } = filled;
  await question.answer(exit === 'submit' ? { choice: exit, values } : { choice: exit });
}

/** An address that does not fit comes back with the reason, to be mended. */
async function pasteAddress(question: Question): Promise<void> {
  let prompt = 'The address at which the browser stopped.';
  let value: string | undefined = '';
  while (question.isWaiting) {
    value = await vscode.window.showInputBox(
      { title: question.interaction.title, prompt, value, ignoreFocusOut: true },
      question.token,
    );
    if (!value) return;
    try {
      await question.answer({ choice: 'paste', address: value.trim() });
      return;
    } catch (error) {
      prompt = withoutLinks(messageOf(error));
    }
  }
}
