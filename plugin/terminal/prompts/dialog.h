#pragma once

#include <string>
#include <vector>

#include "interaction/interactions.h"
#include "terminal/screen/keyboard.h"

/// The questions, as the terminal puts them. A dialog lives in the keyboard's callbacks, so
/// Keyboard::stop ends it.
namespace interlude::terminal {

/// What a dialog works with. The prompter owns it.
struct DialogContext {
  Console& console;
  Keyboard& keyboard;
  interaction::Interactions& interactions;
};

void ask_consent(DialogContext context, const interaction::Interaction& interaction);
void ask_trust(DialogContext context, const interaction::Interaction& interaction);
void ask_form(DialogContext context, const interaction::Interaction& interaction);

struct MenuItem {
  /// Each of these letters picks it, as does its label. The first is shown.
  std::string keys;
  SafeText label;
  Callback<void()> picked;
  std::optional<interaction::Choice> choice;
};

/// Lists the items and reads lines until one is picked; an empty line picks none. Ctrl-D picks the
/// last.
void ask_menu(DialogContext context, const SafeText& question, const std::vector<MenuItem>& items);

/// An item for each action. `values` are what a form would send.
std::vector<MenuItem> items_for(DialogContext context, const interaction::Interaction& interaction,
                                const interaction::FormValues& values = {});

/// "[y] Open  [n] Decline", on as many lines as that takes.
Page& add_menu(Page& page, const Console& console, const std::vector<MenuItem>& items);

/// A blank line, and who asks for what.
Page opening_page(const Console& console, const interaction::Interaction& interaction);

/// Where the link leads with its domain singled out, then what was found, then the whole link.
void describe_link(Page& page, const link::Judgement& judgement);

}  // namespace interlude::terminal
