#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "interaction/interactions.h"
#include "terminal/screen/keyboard.h"

/// The questions, as the terminal puts them. A dialog lives in the keyboard's callbacks, so
/// Keyboard::stop ends it.
namespace interlude::terminal {

/// What a dialog works with. The prompter owns it.
struct MethodContext {
  Console& console;
  Keyboard& keyboard;
  interaction::Interactions& interactions;
};

void ask_consent(MethodContext context, const interaction::Interaction& interaction);
void ask_trust(MethodContext context, const interaction::Interaction& interaction);
void ask_form(MethodContext context, const interaction::Interaction& interaction);

struct MenuItem {
  /// The words that pick it. The first is the one shown.
  std::vector<std::string_view> words;
  std::string_view label;
  Callback<void()> picked;
};

/// Lists the items and reads lines until one is picked; an empty line picks none. Ctrl-D picks the
/// last.
void ask_menu(MethodContext context, std::string_view question, const std::vector<MenuItem>& items);

/// The two ways to say no, with which every menu ends.
MenuItem decline_item(MethodContext context, interaction::Id id);
MenuItem not_now_item(MethodContext context, interaction::Id id);

/// Passes the choice on, and says so if it comes too late.
void send_choice(MethodContext context, interaction::Id id, interaction::Choice choice,
                 const interaction::FormValues& values = {});

/// A blank line, and who asks for what.
Page opening_page(const Console& console, const interaction::Interaction& interaction);

}  // namespace interlude::terminal
