#include "core/text/strings.h"
#include "terminal/prompts/dialog.h"
#include "terminal/prompts/link_text.h"

namespace interlude::terminal {

void ask_consent(MethodContext context, const interaction::Interaction& interaction) {
  const interaction::Id id = interaction.id;
  const link::Judgement& link = interaction.link()->link;

  Page page = opening_page(context.console, interaction);
  const std::string_view origin = origin_sentence(interaction.link()->origin);
  if (!origin.empty()) page.paragraph(origin);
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

  const auto open = [=] { send_choice(context, id, interaction::Choice::open); };
  const auto open_myself = [context, id, url = link.url.text] {
    context.console.copy(url);
    send_choice(context, id, interaction::Choice::open_myself);
  };
  if (interaction.is_browser_elsewhere) {
    return ask_menu(context, concat("Copy the link to ", link.domain, '?'),
                    {{{"y", "yes", "m", "myself", "copy"}, "Copy the link", open_myself},
                     decline_item(context, id),
                     not_now_item(context, id)});
  }
  ask_menu(context, concat("Open ", link.domain, link.findings.empty() ? "?" : " anyway?"),
           {{{"y", "yes", "o", "open"}, "Open", open},
            {{"m", "myself", "copy"}, "Open it myself", open_myself},
            decline_item(context, id),
            not_now_item(context, id)});
}

void ask_trust(MethodContext context, const interaction::Interaction& interaction) {
  const interaction::Id id = interaction.id;

  Page page = opening_page(context.console, interaction);
  page.line().paragraph(interaction.trust()->file, Tone::quiet, 2);
  page.quote_exactly(interaction.trust()->entry);
  if (!interaction.question.message.empty()) page.line().paragraph(interaction.question.message);
  context.console.show(page);

  const auto trust = [=] { send_choice(context, id, interaction::Choice::submit); };
  ask_menu(context, "Trust this server?",
           {{{"y", "yes", "t", "trust"}, "Trust", trust},
            decline_item(context, id),
            not_now_item(context, id)});
}

}  // namespace interlude::terminal
