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
  /// Each of these letters picks it, as does its label. The first is shown.
  std::string keys;
  std::string_view label;
  Callback<void()> picked;
  std::optional<interaction::Choice> choice;
};

/// Lists the items and reads lines until one is picked; an empty line picks none. Ctrl-D picks the
/// last.
void ask_menu(MethodContext context, std::string_view question, const std::vector<MenuItem>& items);

/// An item for each action. `values` are what a form would send.
std::vector<MenuItem> items_for(MethodContext context, const interaction::Interaction& interaction,
                                const interaction::FormValues& values = {});

/// "[y] Open  [n] Decline", on as many lines as that takes.
Page& add_menu(Page& page, const Console& console, const std::vector<MenuItem>& items);

/// A blank line, and who asks for what.
Page opening_page(const Console& console, const interaction::Interaction& interaction);

}  // namespace interlude::terminal
