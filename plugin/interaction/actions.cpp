#include "interaction/actions.h"

namespace interlude::interaction {

std::vector<Action> actions_of(const Interaction& interaction) {
  const LinkSubject* const link = interaction.link();
  const FormSubject* const form = interaction.form();
  const bool is_queued = interaction.state == State::queued;
  const bool asks = interaction.state == State::asking;
  const bool waits = is_waiting(interaction.state);
  const bool opens = link && !interaction.is_browser_elsewhere;
  const bool only_copies = link && !opens;
  const bool has_code = link && !link->device_code.empty();
  // There may be no call to retry behind a caught link, and our own sign-in ends by its redirect.
  const bool is_caught = link && link->origin != LinkOrigin::protocol;
  const bool retries = link && !is_caught && !link->is_sign_in;
  const bool sends = form && !form->is_local;

  using enum Choice;
  constexpr bool yes = true;
  // clang-format off
  const std::pair<bool, Action> table[] = {
      {asks && opens,                          {open,      "Open",          "yo",  yes}},
      {asks && opens,                          {copy,      "Copy link",     "m",   yes}},
      {asks && only_copies,                    {copy,      "Copy link",     "ymo", yes}},
      {asks && interaction.trust(),            {trust,     "Trust",         "yt",  yes}},
      {asks && sends && !form->fields.empty(), {submit,    "Send",          "ys",  yes}},
      {asks && sends && form->fields.empty(),  {submit,    "Accept",        "ys",  yes}},
      {asks && form && !sends,                 {submit,    "Use",           "ys",  yes}},
      {waits && only_copies,                   {copy,      "Copy link",     "m"}},
      {waits && retries,                       {retry,     "Retry",         "r"}},
      {waits && is_caught,                     {retry,     "Done",          "r"}},
      {waits && opens,                         {reopen,    "Reopen",        "o"}},
      {waits && opens,                         {copy,      "Copy link",     "m"}},
      {(asks || waits) && has_code,            {copy_code, "Copy code",     "#"}},
      {waits && interaction.takes_paste,       {paste,     "Paste address", "p"}},
      {waits,                                  {cancel,    "Cancel",        "c"}},
      {asks || is_queued,                      {decline,   "Decline",       "nd"}},
      // A capital, since `l` moves Neovim's cursor.
      {asks,                                   {dismiss,   "Not now",       "L"}},
  };
  // clang-format on

  std::vector<Action> actions;
  for (const auto& [applies, action] : table) {
    if (applies) actions.push_back(action);
  }
  return actions;
}

}  // namespace interlude::interaction
