#include "terminal/prompts/dialog.h"

#include "core/text/strings.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {
namespace {

bool is_picked_by(const MenuItem& item, const std::string& word) {
  const bool is_letter = word.size() == 1 || word == "yes" || word == "no" || word == "later";
  return is_letter ? item.keys.find(word[0]) != std::string::npos : word == ascii_lower(item.label);
}

void read_menu_choice(DialogContext context, const SafeText& prompt,
                      const std::vector<MenuItem>& items) {
  context.keyboard.read_line({prompt}, [=](const std::optional<std::string>& line) {
    if (!line) return items.back().picked();
    const std::string word = ascii_lower(trim(*line));
    for (const MenuItem& item : items) {
      if (!is_picked_by(item, word)) continue;
      const bool leaves_question_open = item.choice == interaction::Choice::copy_code;
      item.picked();
      if (leaves_question_open) read_menu_choice(context, prompt, items);
      return;
    }
    context.console.say("Type one of the letters, then Enter.", Tone::quiet);
    read_menu_choice(context, prompt, items);
  });
}

}  // namespace

Page& add_menu(Page& page, const Console& console, const std::vector<MenuItem>& items) {
  SafeText row;
  size_t used = 0;
  for (const MenuItem& item : items) {
    const SafeText key = concat(item.keys.front());
    const size_t width = width_of(concat("  [", key, "] ", item.label));
    if (used > 0 && used + width > console.line_room()) {
      page.line(std::exchange(row, {}));
      used = 0;
    }
    row += concat("  [", page.paint(key, Tone::strong), "] ", item.label);
    used += width;
  }
  return page.line(row);
}

void ask_menu(DialogContext context, const SafeText& question, const std::vector<MenuItem>& items) {
  Page page = context.console.page();
  context.console.show(add_menu(page.line(), context.console, items));
  read_menu_choice(context, concat(question, ' '), items);
}

std::vector<MenuItem> items_for(DialogContext context, const interaction::Interaction& interaction,
                                const interaction::FormValues& values) {
  using interaction::Choice;
  const interaction::LinkSubject link =
      interaction.link() ? *interaction.link() : interaction::LinkSubject();
  std::vector<MenuItem> items;
  for (const interaction::Action& action : actions_of(interaction)) {
    const bool copies = action.choice == Choice::copy || action.choice == Choice::copy_code;
    const std::string copied =
        action.choice == Choice::copy ? link.link.url.text : link.device_code.str();
    const auto picked = [=, id = interaction.id] {
      if (copies) context.console.copy(copied);
      if (copies && !action.is_yes) return context.console.say("Copied.", Tone::quiet);
      const Result<> sent = context.interactions.answer(id, action.choice, values);
      if (!sent) context.console.say(sent.error().message, Tone::danger);
    };
    items.push_back({ascii_lower(action.keys), action.label, picked, action.choice});
  }
  return items;
}

Page opening_page(const Console& console, const interaction::Interaction& interaction) {
  Page page = console.page();
  page.line().paragraph(interaction::headline(interaction), Tone::strong);
  for (const SafeText& note : notes_on(interaction)) page.paragraph(note);
  if (!interaction.problem.empty()) page.paragraph(interaction.problem, Tone::danger);
  return page;
}

}  // namespace interlude::terminal
