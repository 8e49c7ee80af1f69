// The backend makes a server's text safe. These keep it so where the extension joins it to other
// text, and cover the values that must travel exactly.

/** For notifications and input prompts, where `[x](command:…)` is live and cannot be escaped. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

/** For text in front of a link of ours, whose label an open bracket would join. */
export function withoutBrackets(text: string): string {
  return text.replaceAll('[', '(').replaceAll(']', ')');
}

/** For quick picks and the status bar, which draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$ (');
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** One segment of a path, for the title of a tab. */
export function fileName(text: string): string {
  return text.replace(/[^\p{L}\p{N} ._-]+/gu, '_').slice(0, 60) || '_';
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Joins the parts that are there. */
export function joined(parts: (string | false | undefined)[], separator = ' '): string {
  return parts.filter(Boolean).join(separator);
}

/**
 * For a notification, in which VS Code turns a line break into a space. Wide spaces do not collapse,
 * and those that pass the end of a row hang there, so enough of them end the row.
 */
export function onLines(lines: (string | undefined)[]): string {
  return joined(lines, '\u3000'.repeat(32));
}

/** Breaks between words, for the rows of a view, which cannot wrap. */
export function wrapped(text: string, length: number): string[] {
  return text.match(new RegExp(`\\S.{0,${length - 1}}(?= |$)|\\S{1,${length}}`, 'gu')) ?? [];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
