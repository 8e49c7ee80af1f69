#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "config/edit/typed_entry.h"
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
  /// Each `key=value` or `key:=JSON`, in place of that object.
  std::vector<std::string> pairs;
};

struct ReadResource {
  std::string server;
  /// Without one, the resources and their templates are listed.
  std::optional<std::string> uri;
};

struct GetPrompt {
  std::string server;
  /// Without one, the prompts are listed.
  std::optional<std::string> name;
  /// Each `key=value`.
  std::vector<std::string> pairs;
};

struct AddServer {
  config::TypedServer server;
};

struct RemoveServer {
  std::string server;
};

/// With no servers and without `takes_all`, it lists what could be imported.
struct Import {
  std::vector<std::string> servers;
  bool takes_all = false;
  std::optional<Path> file;
};

struct SetSecret {
  std::string id;
};

struct RemoveSecret {
  std::string id;
};

struct ListSecrets {};

struct Status {};

struct History {
  std::optional<std::string> server;
  bool clears = false;
};

struct Log {
  std::string server;
};

/// Prints the names that a shell offers for an argument, one a line.
struct Complete {
  enum class Kind { server, input };
  Kind kind = Kind::server;
  /// Lines that go before those.
  std::string others;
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

struct Setup {
  /// None for all.
  std::vector<std::string> agents;
  bool is_dry_run = false;
  bool is_confirmed = false;
  bool undoes = false;
};

struct Demo {};

using Command =
    std::variant<List, Call, Login, Logout, ListTrust, Trust, RevokeTrust, Inbox, Doctor, CheckUrl,
                 Demo, ReadResource, GetPrompt, AddServer, RemoveServer, Import, SetSecret,
                 RemoveSecret, ListSecrets, Status, History, Log, Complete, Setup>;

/// What every command takes.
struct Flags {
  std::optional<Path> config_file;
  bool json = false;
};

}  // namespace interlude::terminal
