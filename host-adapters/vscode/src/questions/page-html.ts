// The markup of a question's page. Every piece of text passes through `element` or `escapeHtml`.

import type { Interaction, Link } from '../backend/protocol';
import { escapeHtml, joined } from '../text';
import { titleOf } from './actions';
import type { Question } from './questions';

export interface Assets {
  source: string;
  style: string;
  script: string;
}

export function pageHtml(question: Question, { source, style, script }: Assets): string {
  const { interaction } = question;
  const content = [
    element('h1', interaction.title),
    ...interaction.notes.map((note) => element('p', note)),
    element('p', interaction.problem, 'alert'),
    section('Code for the page', element('p', interaction.link?.deviceCode, 'exact box code')),
    interaction.link && linkSections(interaction.link),
    interaction.trust && section('File', element('p', interaction.trust.file, 'exact')),
    interaction.trust && section('Entry', element('pre', interaction.trust.entry, 'exact box')),
    messageSection(interaction),
    section('Progress', element('p', interaction.progress?.message)),
  ];
  // No button has the focus, so a stray Enter answers nothing.
  const buttons = interaction.actions.map(
    (action) =>
      `<button data-action="${action.choice}">${escapeHtml(titleOf(question, action))}</button>`,
  );
  const hasStrongWarning = interaction.link?.warnings.some(({ strong }) => strong);
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="UTF-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src ${source}; script-src ${source}">
<link rel="stylesheet" href="${style}">
<script src="${script}"></script>
</head>
<body>
<main>${joined(content, '\n')}</main>
<footer class="${hasStrongWarning ? 'wary' : ''}">${buttons.join('')}</footer>
</body>
</html>`;
}

function linkSections({ url, host, domain, warnings }: Link): string {
  const destination = host.endsWith(domain)
    ? escapeHtml(host.slice(0, host.length - domain.length)) + element('strong', domain)
    : element('strong', host);
  return [
    section('Destination', `<p class="destination">${destination}</p>`),
    ...warnings.map(({ message, strong }) =>
      element('p', message, strong ? 'alert strong' : 'alert'),
    ),
    section('Link', element('p', url, 'exact box')),
  ].join('\n');
}

function messageSection({ attribution, message }: Interaction): string {
  return attribution ? section(attribution, element('blockquote', message)) : element('p', message);
}

function section(heading: string, html: string): string {
  return html && element('h2', heading) + html;
}

function element(tag: string, text: string | undefined, classes = ''): string {
  return text ? `<${tag} class="${classes}">${escapeHtml(text)}</${tag}>` : '';
}
