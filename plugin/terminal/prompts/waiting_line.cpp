#include "terminal/prompts/waiting_line.h"

#include <algorithm>

#include "core/text/strings.h"

namespace interlude::terminal {

SafeText progress_text(const interaction::Progress& progress) {
  if (!progress.fraction) return progress.message;
  const int percent = static_cast<int>(std::clamp(*progress.fraction, 0.0, 1.0) * 100);
  return concat(percent, '%', progress.message.empty() ? "" : " ", progress.message);
}

WaitingLine::WaitingLine(DialogContext context, const interaction::Interaction& interaction,
                         bool follows_prompt)
    : context_(context),
      id_(interaction.id),
      items_(items_for(context, interaction)),
      quoted_(follows_prompt ? interaction.question.message : "") {
  listen();
}

void WaitingLine::update(const interaction::Interaction& interaction) {
  const bool opening = interaction.state == interaction::State::opening;
  if (!opening && !std::exchange(announced_, true)) announce(interaction);
  if (announced_ && interaction.question.message != quoted_) {
    Page page = context_.console.page();
    quote_if_new(page, interaction.question.message);
    context_.console.show(page);
  }
  complain(interaction.problem);

  const SafeText progress = progress_text(interaction.progress);
  if (opening) {
    status_ = "Opening the browser…";
  } else {
    status_ = progress.empty() ? "Waiting for you in the browser…" : concat("Waiting: ", progress);
  }
  if (!pasting_) context_.console.set_line(status_);
}

void WaitingLine::announce(const interaction::Interaction& interaction) {
  Page page = context_.console.page();
  page.line();
  const bool by_hand = interaction.cause == interaction::Event::open_myself;
  page.paragraph(by_hand
                     ? "Open the link above in your browser, and finish there."
                     : concat("Finish at ", interaction.link()->link.domain, " in your browser."));
  if (const SafeText& code = interaction.link()->device_code; !code.empty()) {
    page.item("Enter the code ", Tone::plain, code, Tone::strong);
  }
  // Its prompt was in a place that has gone.
  if (interaction.cause == interaction::Event::consented_elsewhere) {
    page.paragraph(interaction::headline(interaction), Tone::quiet);
  }
  quote_if_new(page, interaction.question.message);
  for (const SafeText& note : notes_on(interaction)) page.paragraph(note);
  context_.console.show(add_menu(page, context_.console, items_));
}

// It may hold a code to type in the browser.
void WaitingLine::quote_if_new(Page& page, const SafeText& message) {
  if (std::exchange(quoted_, message) != message && !message.empty()) page.quote(message);
}

void WaitingLine::listen() {
  pasting_ = false;
  context_.keyboard.read_keys([this](std::string_view keys) { return press(keys); });
  context_.console.set_line(status_);
}

bool WaitingLine::press(std::string_view keys) {
  using interaction::Choice;
  // A paste comes in one piece, so the letters in it are not taken for commands.
  const std::string key = ascii_lower(trim(keys));
  const bool is_address = key == "h" || (key.size() > 1 && key.front() != '\x1b');
  const auto item = is_address ? std::ranges::find(items_, Choice::paste, &MenuItem::choice)
                               : std::ranges::find(items_, key, &MenuItem::keys);
  if (item == items_.end()) return true;
  if (item->choice == Choice::paste) {
    read_address();
    return !is_address;
  }
  if (item->label == "Retry") context_.console.say("Trying again.", Tone::quiet);
  if (item->choice == Choice::reopen) context_.console.say("Opening the link again.", Tone::quiet);
  item->picked();
  return true;
}

void WaitingLine::read_address() {
  pasting_ = true;
  context_.keyboard.read_line({"Address, then Enter: "}, [this](const auto& line) {
    listen();
    if (!line || trim(*line).empty()) return;
    problem_ = {};
    const Result<> taken = context_.interactions.paste(id_, trim(*line));
    if (!taken) complain(taken.error().message);
  });
}

void WaitingLine::complain(const SafeText& problem) {
  if (problem.empty() || problem == problem_) return;
  problem_ = problem;
  context_.console.say(problem, Tone::danger);
}

}  // namespace interlude::terminal
