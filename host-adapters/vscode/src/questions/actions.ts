// What the user can do about a question. Notifications, the page and the view all draw these.

import * as vscode from 'vscode';
import { throughForwardedPort } from '../backend/browser';
import type { Answer } from '../backend/protocol';
import { messageOf, withoutLinks } from '../text';
import { sayBriefly } from '../ui/errors';
import { fillForm } from '../ui/form';
import type { Question } from './questions';
import { quotedMessage } from './wording';

export interface Action {
  title: string;
  run: (question: Question) => Promise<void> | void;
}

function answering(title: string, answer: Answer): Action {
  return { title, run: (question) => question.answer(answer) };
}

export const actions = {
  open: answering('Open', { choice: 'open' }),
  copy: { title: 'Copy Link', run: copyLink },
  copyCode: { title: 'Copy Code', run: copyCode },
  accept: answering('Accept', { choice: 'submit', values: {} }),
  fill: { title: 'Fill In…', run: fillIn },
  trust: answering('Trust', { choice: 'trust' }),
  decline: answering('Decline', { choice: 'decline' }),
  dismiss: answering('Not Now', { choice: 'dismiss' }),
  retry: answering('Retry', { choice: 'retry' }),
  reopen: answering('Reopen', { choice: 'reopen' }),
  paste: { title: 'Paste Address…', run: pasteAddress },
  cancel: answering('Cancel', { choice: 'cancel' }),
} satisfies Record<string, Action>;

export type ActionName = keyof typeof actions;

/** The usual one comes first. */
export function actionsFor({ interaction, isAsking, isWaiting }: Question): ActionName[] {
  const { kind, link, fields } = interaction;
  const only = (applies: unknown, name: ActionName): ActionName[] => (applies ? [name] : []);
  if (isWaiting) {
    // Interlude's own sign-in ends by its redirect, so there is nothing to retry.
    const canRetry = kind !== 'signIn' || link?.origin !== undefined || !link?.takesPaste;
    return [
      ...only(link?.copyFirst, 'copy'),
      ...only(link?.deviceCode, 'copyCode'),
      ...only(canRetry, 'retry'),
      ...only(link?.takesPaste, 'paste'),
      ...(link?.copyFirst ? [] : (['reopen', 'copy'] as const)),
      'cancel',
    ];
  }
  if (!isAsking) return ['decline'];
  switch (kind) {
    case 'form':
      return [fields?.length ? 'fill' : 'accept', 'decline', 'dismiss'];
    case 'trust':
      return ['trust', 'decline', 'dismiss'];
    default:
      return [
        ...only(!link?.copyFirst, 'open'),
        'copy',
        ...only(link?.deviceCode, 'copyCode'),
        'decline',
        'dismiss',
      ];
  }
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
  question.wasRead = true;
  const filled = await fillForm({
    title: question.interaction.headline,
    message: quotedMessage(question.interaction),
    fields: question.interaction.fields ?? [],
    draft: question.draft,
    submit: '$(send) Send',
    exits: [
      ['decline', '$(circle-slash) Decline'],
      ['dismiss', '$(close) Not Now'],
    ],
    check: (values) => question.check(values),
    token: question.token,
  });
  if (!filled) return;
  const { exit, values } = filled;
  await question.answer(exit === 'submit' ? { choice: exit, values } : { choice: exit });
}

/** An address that does not fit comes back with the reason, to be mended. */
async function pasteAddress(question: Question): Promise<void> {
  let prompt = 'If the browser stopped at a page that it cannot reach, paste its address here.';
  let value: string | undefined = '';
  while (question.isWaiting) {
    const title = `Finish signing in to "${question.interaction.server}"`;
    value = await vscode.window.showInputBox(
      { title, prompt, value, ignoreFocusOut: true },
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
