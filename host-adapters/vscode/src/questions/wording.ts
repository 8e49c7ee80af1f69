// The sentences that several surfaces say about an interaction.

import type { Interaction } from '../backend/protocol';

export function waitingHeadline({ server, kind, link }: Interaction): string {
  const task = kind === 'signIn' ? 'sign in' : 'finish';
  return `"${server}" is waiting for you to ${task} at ${link?.domain ?? 'its page'}`;
}

export function whoWaits({ callers }: Interaction): string | undefined {
  return callers.length > 0 ? `For a call from ${callers.join('; ')}.` : undefined;
}

export function codeSentence({ link }: Interaction): string | undefined {
  return link?.deviceCode ? `Code for the page: ${link.deviceCode}.` : undefined;
}

/** A sign-in's message and a trust question's are Interlude's own. */
export function isServersMessage({ kind }: Interaction): boolean {
  return kind === 'link' || kind === 'form';
}

export function quotedMessage(interaction: Interaction): string | undefined {
  if (!interaction.message) return undefined;
  return isServersMessage(interaction) ? `Message: “${interaction.message}”` : interaction.message;
}
