#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "config/edit/user_file.h"
#include "config/entry.h"
#include "config/resolve/input_store.h"
#include "config/wrapped_server.h"
#include "core/path.h"
#include "core/ports.h"
#include "core/server_address.h"
#include "interaction/interactions.h"

namespace interlude::config {

/// Where entries come from.
struct Sources {
  /// `--config`: that file alone, as the user's own.
  std::optional<Path> only_file;
  /// The workspace's folders, as paths.
  std::vector<Path> folders;
  /// False in an editor's restricted mode: the folders' files are then not read, and the user's
  /// entries run in the home folder.
  bool read_workspace = true;
  /// False for the demo, which needs no file at all.
  bool read_user = true;
  /// It hides an entry of its name, and no workspace's file is read beside it.
  std::optional<WrappedServer> wrapped;

  bool operator==(const Sources&) const = default;
};

struct FileReport {
  Path path;
  bool exists = false;
  /// Each a sentence; a syntax error starts FILE:LINE:COLUMN.
  std::vector<SafeText> problems;

  bool operator==(const FileReport&) const = default;
};

/// Another tool's file, with the servers in it that the user's file lacks.
struct Importable {
  SafeText tool;
  Path file;
  std::vector<std::string> servers;
};

struct DeclaredInput {
  InputName name;
  json::OwnedText declaration;
};

/// The servers and settings of the config files, kept current as those change. The broker owns it.
class Configuration {
 public:
  /// `changed` runs after sources, entries, settings, problems or trust have changed, never from
  /// within a call made here.
  Configuration(Ports ports, interaction::Interactions& interactions, Sources sources,
                Callback<void()> changed);
  ~Configuration();

  const Sources& sources() const;
  const Settings& settings() const;
  /// One for each name, disabled and broken ones included. The list and pointers into it
  /// last until the next turn of the loop, or the next call here that is not const.
  const std::vector<Entry>& entries() const;
  /// A workspace's entries that the user declined in favour of their own of the same name.
  const std::vector<Entry>& declined_entries() const;
  const std::vector<FileReport>& files() const;
  /// The file that servers are added to.
  Path user_file() const;

  /// A usable entry. Else `unavailable`, with a near miss, any syntax error, or its own problem.
  Result<const Entry*> find(std::string_view name) const;

  /// Asks for trust and for inputs where they are still needed, then fills in the variables.
  /// `caller` is the agent that waits, or empty.
  Handle prepare(const Entry& entry, const SafeText& caller,
                 Callback<void(Result<ServerAddress>)> done);
  /// As far as it is known without asking or running anything: inputs and commands get a stand-in.
  std::optional<HttpAddress> peek_address(const Entry& entry) const;
  /// The first step of that alone. Fails if an approval could not be stored.
  Handle ask_for_trust(const Entry& entry, Callback<void(Result<>)> done);
  /// What has been filled into the entry of that name in this process, and must stay out of logs.
  const std::set<std::string>& filled_values(const std::string& name);

  /// Those of the user's file first.
  std::vector<DeclaredInput> inputs() const;
  InputStore& input_store();
  /// The entry's inputs will be asked for again, in case one was mistyped.
  void forget_inputs(const Entry& entry);

  void set_sources(Sources sources);
  /// Reads the files now, without waiting for word that they have changed.
  void reload();
  /// An entry that stands in no file, such as the demo's. It hides another of the same name.
  void add_built_in(const std::string& name, const Command& command);

  /// True for all but a workspace's entry that has no approval as it now stands.
  bool is_trusted(const Entry& entry) const;
  Result<std::vector<Approval>> approvals() const;
  Result<> revoke(const Approval& approval);

  /// Adds to the user's file, keeping its comments and layout. `target` is a URL or a command line.
  Handle add_server(const std::string& name, std::string_view target,
                    Callback<void(Result<>)> done);
  Handle add_server(Result<Addition> addition, Callback<void(Result<>)> done);
  /// Takes the entry that is in use here out of the user's file. Fails for a workspace's entry.
  Handle remove_server(const std::string& name, Callback<void(Result<>)> done);
  std::vector<Importable> importable() const;
  Handle import_servers(const Path& file, const std::vector<std::string>& servers,
                        Callback<void(Result<>)> done);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace interlude::config
