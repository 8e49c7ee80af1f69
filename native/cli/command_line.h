#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "config/parse/wrapping.h"
#include "core/path.h"
#include "core/ports/clock.h"
#include "terminal/command.h"

namespace interlude::native {

/// The command line alone settles it: help, the version, or a mistake.
struct Notice {
  int status = 0;
  /// For stdout with status 0, and else for stderr.
  std::string text;
};

struct ServeEditor {};

struct ServeAgent {
  std::optional<std::string> server;
  std::optional<Duration> answer_within;
  std::optional<config::Wrapping> wrapping;
  /// Each is NAME=VALUE, for this process and not for the server that it wraps.
  std::vector<std::string> own_variables;
};

struct ServeDemo {};

struct Multiplex {
  Path socket;
};

using Task = std::variant<Notice, ServeEditor, ServeAgent, ServeDemo, Multiplex, terminal::Command>;

struct Invocation {
  Task task;
  terminal::Flags flags;
};

/// The first word is the program.
Invocation parse_command_line(std::vector<std::string> words);

}  // namespace interlude::native
