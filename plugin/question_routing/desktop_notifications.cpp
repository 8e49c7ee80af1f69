#include "question_routing/desktop_notifications.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::question_routing {
namespace {

using interaction::Action;
using interaction::Choice;
using interaction::Interaction;

/// What a daemon shows of a body under its default settings, before it cuts or scrolls.
struct BodyRoom {
  std::string_view daemon;
  size_t lines;
  size_t columns;
};
constexpr BodyRoom body_rooms[] = {{"gnome-shell", 6, 45}, {"Plasma", 8, 40}, {"dunst", 16, 38}};
constexpr BodyRoom smallest_body_room{"", 4, 33};

/// A notification has room for two buttons, and no clipboard.
std::vector<Action> buttons_for(const Interaction& interaction,
                                std::initializer_list<Choice> wanted) {
  std::vector<Action> buttons = actions_of(interaction);
  std::erase_if(buttons,
                [&](const Action& one) { return std::ranges::count(wanted, one.choice) == 0; });
  return buttons;
}

struct Content {
  std::vector<std::string> lines;
  std::vector<Action> buttons;
};

bool fits(const std::vector<std::string>& lines, const Notifier::Daemon& daemon) {
  const auto* const known = std::ranges::find(body_rooms, daemon.name, &BodyRoom::daemon);
  const BodyRoom& room = known == std::end(body_rooms) ? smallest_body_room : *known;
  size_t rows = 0;
  for (const std::string& line : lines) rows += count_characters(line) / room.columns + 1;
  return daemon.has_body && rows <= room.lines;
}

std::vector<std::string> opening_lines(const Interaction& interaction) {
  std::vector<std::string> lines;
  if (!interaction.callers.empty()) lines.push_back("For " + join(interaction.callers, ", "));
  if (!interaction.problem.empty()) lines.push_back(interaction.problem);
  if (interaction.link() && !interaction.link()->device_code.empty()) {
    lines.push_back("Code to enter: " + interaction.link()->device_code);
  }
  return lines;
}

// Some daemons make any link in a body clickable, so one that has no Open is left out.
Content question_content(const Interaction& interaction, const Notifier::Daemon& daemon) {
  Content content{opening_lines(interaction), buttons_for(interaction, {Choice::decline})};
  const interaction::LinkSubject* const link = interaction.link();
  if (link && link->link.findings.empty() && interaction.problem.empty() && daemon.has_actions) {
    std::vector<std::string> lines = content.lines;
    lines.push_back(link->link.url.text);
    if (fits(lines, daemon)) {
      // These follow only where they push nothing out of sight.
      for (const SafeText& more :
           {SafeText(origin_sentence(link->origin)), interaction.question.message}) {
        lines.push_back(more);
        if (more.empty() || !fits(lines, daemon)) lines.pop_back();
      }
      return {lines, buttons_for(interaction, {Choice::open, Choice::decline})};
    }
  }
  content.lines.insert(content.lines.begin(), "To see it and answer, run: interlude inbox");
  return content;
}

Content waiting_content(const Interaction& interaction) {
  Content content{opening_lines(interaction),
                  buttons_for(interaction, {Choice::retry, Choice::cancel})};
  content.lines.push_back(
      concat("Finish at ", interaction.link()->link.domain, " in the browser."));
  if (!interaction.question.message.empty()) content.lines.push_back(interaction.question.message);
  return content;
}

}  // namespace

/// One interaction, for as long as it is put to the desktop.
class DesktopNotifications::Prompt {
 public:
  Prompt(DesktopNotifications& place, interaction::Id id, Callback<void()> unable)
      : place_(place), id_(id), unable_(std::move(unable)) {
    showing_ = place.notifier_.probe([this](Result<Notifier::Daemon> daemon) {
      const Interaction* const now = place_.interactions_.find(id_);
      if (!daemon || !now) return unable_();
      daemon_ = std::move(*daemon);
      listening_ = place_.interactions_.on_change([this](const Interaction& changed) {
        if (changed.id == id_) follow(changed);
      });
      follow(*now);
    });
  }

 private:
  void follow(const Interaction& now) {
    using interaction::State;
    if (std::exchange(state_, now.state) == now.state) return;
    showing_.reset();
    if (now.state == State::asking) show(now, question_content(now, daemon_));
    if (now.state == State::waiting) show(now, waiting_content(now));
  }

  void show(const Interaction& now, Content content) {
    DesktopNotification notification{headline(now), join(content.lines, "\n")};
    if (!daemon_.has_body) notification.title += ". Run: interlude inbox";
    if (!daemon_.has_actions) content.buttons.clear();
    for (const Action& button : content.buttons) {
      notification.actions.push_back({ascii_lower(button.label), std::string(button.label)});
    }
    const auto chosen = [this, buttons = std::move(content.buttons)](const std::string& key) {
      const auto button = std::ranges::find_if(
          buttons, [&key](const Action& one) { return equal_ignoring_case(one.label, key); });
      // The choice took the notification down, and a retry may leave the wait standing.
      if (button->choice == Choice::retry) {
        const Interaction& waiting = *place_.interactions_.find(id_);
        show(waiting, waiting_content(waiting));
      }
      (void)place_.interactions_.answer(id_, button->choice);
    };
    showing_ = place_.notifier_.show(
        std::move(notification),
        {.failed = [this](const Error&) { unable_(); }, .chosen = chosen, .closed = unable_});
  }

  DesktopNotifications& place_;
  interaction::Id id_;
  Callback<void()> unable_;
  Notifier::Daemon daemon_;
  interaction::State state_ = interaction::State::queued;
  Handle showing_;
  Handle listening_;
};

// Over SSH, this machine's desktop is not the one that the person sits at.
bool DesktopNotifications::takes(const interaction::Question& /*question*/) const {
  return !browser_.is_elsewhere({});
}

Handle DesktopNotifications::show(const Interaction& interaction, Callback<void()> unable) {
  return Handle::owning(std::make_unique<Prompt>(*this, interaction.id, std::move(unable)));
}

}  // namespace interlude::question_routing
