#pragma once

#include <optional>
#include <string>
#include <variant>

#include "core/path.h"

/// What the command line asks of the terminal front. docs/terminal.md describes each command.
namespace interlude::terminal {

struct List {
  /// Its tools; without one, the servers.
  std::optional<std::string> server;
};

struct Call {
  std::string server;
  std::string tool;
  /// A JSON object, `@FILE`, or `-` for stdin.
  std::string arguments = "{}";
};

struct Login {
  std::string server;
};

struct Logout {
  std::string server;
};

struct ListTrust {};

struct Trust {
  std::string server;
};

struct RevokeTrust {
  std::string server;
  /// The config file that it stands in; without one, this workspace's files.
  std::optional<Path> file;
};

struct Inbox {
  bool watches = false;
};

struct Doctor {};

struct CheckUrl {
  std::string link;
  /// The server that sent it; without one, a stdio server.
  std::optional<std::string> server_url;
};

struct Demo {};

using Command = std::variant<List, Call, Login, Logout, ListTrust, Trust, RevokeTrust, Inbox,
                             Doctor, CheckUrl, Demo>;

/// What every command takes.
struct Flags {
  std::optional<Path> config_file;
  bool json = false;
};

}  // namespace interlude::terminal
