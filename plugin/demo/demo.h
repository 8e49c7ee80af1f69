#pragma once

#include "config/configuration.h"

/// The built-in server, as the fronts' demo commands use it.
namespace interlude::demo {

inline constexpr const char* server_name = "interlude-demo";
/// Refused until its page is approved.
inline constexpr const char* gated_tool = "read_inbox";
/// Asks with `interaction/create`.
inline constexpr const char* asking_tool = "connect_calendar";
/// Returns its `text` argument.
inline constexpr const char* plain_tool = "echo";

/// Adds the entry, which runs this binary as `interlude demo-server`.
inline void add_server(config::Configuration& configuration, const Host& host) {
  configuration.add_built_in(server_name,
                             {.program = host.executable(), .arguments = {"demo-server"}});
}

/// The only question that the demo may answer in the person's stead.
inline bool is_for_own_page(const interaction::Question& question) {
  const auto* const subject = std::get_if<interaction::LinkSubject>(&question.subject);
  return question.server == server_name && subject && subject->link.url.host == "127.0.0.1";
}

}  // namespace interlude::demo
