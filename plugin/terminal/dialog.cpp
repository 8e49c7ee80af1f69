#include "terminal/dialog.h"

#include <algorithm>

#include "core/strings.h"
#include "terminal/layout.h"

namespace interlude::terminal {
namespace {

void read_menu_choice(Desk desk, const std::string& prompt, const std::vector<MenuItem>& items) {
  desk.keyboard.read_line({prompt}, [=](const std::optional<std::string>& line) {
    if (!line) return items.back().picked();
    const std::string word = ascii_lower(trim(*line));
    for (const MenuItem& item : items) {
      if (std::ranges::count(item.words, word) != 0) return item.picked();
    }
    desk.console.say("Type one of the letters, then Enter.", Tone::quiet);
    read_menu_choice(desk, prompt, items);
  });
}

}  // namespace

void ask_menu(Desk desk, std::string_view question, const std::vector<MenuItem>& items) {
  Page page = desk.console.page();
  page.line();
  std::string row;
  size_t used = 0;
  std::vector<std::string> keys;
  for (const MenuItem& item : items) {
    keys.emplace_back(item.words.front());
    const size_t width = width_of(concat("  [", keys.back(), "] ", item.label));
    if (used > 0 && used + width > desk.console.line_room()) {
      page.line(std::exchange(row, {}));
      used = 0;
    }
    row += concat("  [", page.paint(keys.back(), Tone::strong), "] ", item.label);
    used += width;
  }
  desk.console.show(page.line(row));
  read_menu_choice(desk, concat(question, ' '), items);
}

MenuItem decline_item(Desk desk, interaction::Id id) {
  return {{"n", "no", "d", "decline"}, "Decline", [=] {
            send_choice(desk, id, interaction::Choice::decline);
          }};
}

MenuItem not_now_item(Desk desk, interaction::Id id) {
  return {{"l", "later", "not now", "q"}, "Not now", [=] {
            send_choice(desk, id, interaction::Choice::dismiss);
          }};
}

void send_choice(Desk desk, interaction::Id id, interaction::Choice choice,
                 const interaction::FormValues& values) {
  const Result<> sent = desk.interactions.answer(id, choice, values);
  if (!sent) desk.console.say(sent.error().message, Tone::danger);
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
