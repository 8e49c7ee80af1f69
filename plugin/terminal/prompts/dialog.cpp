#include "terminal/prompts/dialog.h"

#include <algorithm>

#include "core/text/strings.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {
namespace {

void read_menu_choice(MethodContext context, const std::string& prompt,
                      const std::vector<MenuItem>& items) {
  context.keyboard.read_line({prompt}, [=](const std::optional<std::string>& line) {
    if (!line) return items.back().picked();
    const std::string word = ascii_lower(trim(*line));
    for (const MenuItem& item : items) {
      if (std::ranges::count(item.words, word) != 0) return item.picked();
    }
    context.console.say("Type one of the letters, then Enter.", Tone::quiet);
    read_menu_choice(context, prompt, items);
  });
}

}  // namespace

void ask_menu(MethodContext context, std::string_view question,
              const std::vector<MenuItem>& items) {
  Page page = context.console.page();
  page.line();
  std::string row;
  size_t used = 0;
  std::vector<std::string> keys;
  for (const MenuItem& item : items) {
    keys.emplace_back(item.words.front());
    const size_t width = width_of(concat("  [", keys.back(), "] ", item.label));
    if (used > 0 && used + width > context.console.line_room()) {
      page.line(std::exchange(row, {}));
      used = 0;
    }
    row += concat("  [", page.paint(keys.back(), Tone::strong), "] ", item.label);
    used += width;
  }
  context.console.show(page.line(row));
  read_menu_choice(context, concat(question, ' '), items);
}

MenuItem decline_item(MethodContext context, interaction::Id id) {
  return {{"n", "no", "d", "decline"}, "Decline", [=] {
            send_choice(context, id, interaction::Choice::decline);
          }};
}

MenuItem not_now_item(MethodContext context, interaction::Id id) {
  return {{"l", "later", "not now", "q"}, "Not now", [=] {
            send_choice(context, id, interaction::Choice::dismiss);
          }};
}

void send_choice(MethodContext context, interaction::Id id, interaction::Choice choice,
                 const interaction::FormValues& values) {
  const Result<> sent = context.interactions.answer(id, choice, values);
  if (!sent) context.console.say(sent.error().message, Tone::danger);
}

Page opening_page(const Console& console, const interaction::Interaction& interaction) {
  Page page = console.page();
  page.line().paragraph(interaction::headline(interaction), Tone::strong);
  if (!interaction.callers.empty()) {
    page.paragraph(concat("A call from ", join(interaction.callers, ", "), " is waiting."));
  }
  if (!interaction.problem.empty()) page.paragraph(interaction.problem, Tone::danger);
  return page;
}

}  // namespace interlude::terminal
