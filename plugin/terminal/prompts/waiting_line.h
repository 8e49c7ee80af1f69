#pragma once

#include <string_view>

#include "terminal/prompts/dialog.h"

namespace interlude::terminal {

/// "40% Checking the card", or as much of that as is known.
SafeText progress_text(const interaction::Progress& progress);

/// Shows how one interaction is going in the browser, and takes retry, reopen, cancel and a pasted
/// address. It reads the keyboard until someone else does.
class WaitingLine {
 public:
  /// `follows_prompt`: its question is just above, so the server's message need not be repeated.
  WaitingLine(DialogContext context, const interaction::Interaction& interaction,
              bool follows_prompt);
  WaitingLine(const WaitingLine&) = delete;
  WaitingLine& operator=(const WaitingLine&) = delete;

  interaction::Id id() const { return id_; }
  void update(const interaction::Interaction& interaction);

 private:
  void announce(const interaction::Interaction& interaction);
  void quote_if_new(Page& page, const SafeText& message);
  void listen();
  bool press(std::string_view keys);
  void read_address();
  void complain(const SafeText& problem);

  DialogContext context_;
  interaction::Id id_;
  std::vector<MenuItem> items_;
  /// The server's message as it last stood on the screen.
  SafeText quoted_;
  bool announced_ = false;
  bool pasting_ = false;
  SafeText status_;
  SafeText problem_;
};

}  // namespace interlude::terminal
