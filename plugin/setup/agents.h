#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/ports/clock.h"
#include "core/text/safe_text.h"

namespace interlude::setup {

/// How one agent writes its entries, and how it treats the servers that it starts.
struct Agent {
  /// As it is typed after `interlude setup`.
  const char* id;
  /// As config/edit/tool_files.h has it.
  const char* name;
  const char* servers_key = "mcpServers";
  /// The program and its arguments are one list.
  bool has_command_list = false;
  /// It runs a `command` with spaces in it as a line of several words.
  bool splits_command = false;
  const char* environment_key = "env";
  const char* headers_key = "headers";
  const char* stdio_type = "stdio";
  const char* http_type = "http";
  bool reads_remote_entries = true;
  /// The keys of a remote entry that mean the same on a stdio one.
  std::vector<std::string_view> neutral_keys;

  /// Its servers inherit only the basic variables.
  bool has_bare_environment = false;
  /// How long it waits for a call in spite of progress, unless `limit_key` says otherwise.
  std::optional<Duration> call_limit;
  const char* limit_key = "";
  Duration limit_unit{1};
};

std::span<const Agent> agents();

}  // namespace interlude::setup
