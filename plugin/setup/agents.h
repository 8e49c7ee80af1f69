#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "config/edit/tool_files.h"
#include "config/parse/server_rules.h"
#include "core/ports.h"

namespace interlude::setup {

/// How one agent writes its entries, and how it treats the servers that it starts.
struct Agent {
  /// As it is typed after `interlude setup`.
  const char* id;
  /// One of config::tools.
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

  bool is(std::string_view tool) const { return tool == name; }
};

std::span<const Agent> agents();

/// What an agent's other settings, and its administrator's, say that bears on wrapping.
class AgentRules {
 public:
  /// `root` is the file with the entries. Fails if settings exist and cannot be read.
  static Result<AgentRules> read(Ports ports, const Agent& agent, json::Text root);

  std::optional<Duration> call_limit() const { return call_limit_; }
  /// Whether a rule goes by a command or URL, and so would treat the wrapped entry differently.
  bool tell_apart(const std::string& name, json::Text entry,
                  const std::vector<std::string>& wrapped) const;

 private:
  Result<> read_claude_code(Ports ports, json::Text root);

  config::ServerRules rules_;
  bool names_every_command_ = false;
  std::optional<Duration> call_limit_;
};

}  // namespace interlude::setup
