#include "core/text/strings.h"
#include "terminal/prompts/dialog.h"
#include "terminal/prompts/link_text.h"

namespace interlude::terminal {

void ask_consent(MethodContext context, const interaction::Interaction& interaction) {
  const link::Judgement& link = interaction.link()->link;

  Page page = opening_page(context.console, interaction);
  describe_link(page.line(), link);
  // A long link pushes what stands above it off the screen.
  constexpr size_t lines_of_a_long_link = 5;
  if (link.url.text.size() > lines_of_a_long_link * context.console.line_room()) {
    describe_findings(page, link);
  }
  if (const std::string& code = interaction.link()->device_code; !code.empty()) {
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

void ask_trust(MethodContext context, const interaction::Interaction& interaction) {
  Page page = opening_page(context.console, interaction);
  page.line().paragraph(interaction.trust()->file, Tone::quiet, 2);
  page.quote_exactly(interaction.trust()->entry);
  if (!interaction.question.message.empty()) page.line().paragraph(interaction.question.message);
  context.console.show(page);

  ask_menu(context, "Trust this server?", items_for(context, interaction));
}

}  // namespace interlude::terminal
