#include "core/text/text.h"
#include "terminal/prompts/dialog.h"

namespace interlude::terminal {
namespace {

void describe_findings(Page& page, const link::Judgement& judgement) {
  for (const link::Finding& finding : judgement.findings) {
    if (judgement.verdict == link::Verdict::block) {
      page.item("  Reason   ", Tone::danger, concat(finding.message, " (", finding.rule, ')'));
    } else if (finding.strong) {
      page.item("  DANGER   ", Tone::danger, finding.message, Tone::danger);
    } else {
      page.item("  Warning  ", Tone::warning, finding.message, Tone::warning);
    }
  }
}

}  // namespace

void describe_link(Page& page, const link::Judgement& judgement) {
  const link::Url& url = judgement.url;
  if (!url.host.empty()) {
    page.item("  Domain   ", Tone::quiet, judgement.domain, Tone::strong);
    if (url.host != judgement.domain) page.item("  Host     ", Tone::quiet, url.shown_host());
  }
  describe_findings(page, judgement);
  if (url.text.empty()) return;
  page.line(concat(page.paint("  Link     ", Tone::quiet), safe_verbatim(url.text)));
}

void ask_consent(DialogContext context, const interaction::Interaction& interaction) {
  const link::Judgement& link = interaction.link()->link;

  Page page = opening_page(context.console, interaction);
  describe_link(page.line(), link);
  // A long link pushes what stands above it off the screen.
  constexpr size_t lines_of_a_long_link = 5;
  if (link.url.text.size() > lines_of_a_long_link * context.console.line_room()) {
    describe_findings(page, link);
  }
  if (const SafeText& code = interaction.link()->device_code; !code.empty()) {
    page.item("  Code     ", Tone::quiet, code, Tone::strong);
  }
  if (!interaction.question.message.empty()) page.line().quote(interaction.question.message);
  context.console.show(page);

  const SafeText question =
      interaction.is_browser_elsewhere
          ? concat("Copy the link to ", link.domain, '?')
          : concat("Open ", link.domain, link.findings.empty() ? "?" : " anyway?");
  ask_menu(context, question, items_for(context, interaction));
}

void ask_trust(DialogContext context, const interaction::Interaction& interaction) {
  Page page = opening_page(context.console, interaction);
  page.line().paragraph(interaction.trust()->file, Tone::quiet, 2);
  page.quote_exactly(interaction.trust()->entry);
  if (!interaction.question.message.empty()) page.line().paragraph(interaction.question.message);
  context.console.show(page);

  ask_menu(context, "Trust this server?", items_for(context, interaction));
}

}  // namespace interlude::terminal
