#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/entry.h"
#include "config/trust/trust_store.h"
#include "config/watched_file.h"
#include "config/wrapped_server.h"
#include "core/ports.h"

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

/// The servers and settings of the config files, kept current as those and the user's trust change.
class EntryCatalog {
 public:
  /// `changed` runs after sources, entries, settings, problems or trust have changed, never from
  /// within a call made here.
  EntryCatalog(Ports ports, Sources sources, Callback<void()> changed);

  const Sources& sources() const { return sources_; }
  const Settings& settings() const { return settings_; }
  /// One for each name, disabled and broken ones included. The list and pointers into it
  /// last until the next turn of the loop, or the next call here that is not const.
  const std::vector<Entry>& entries() const { return entries_; }
  /// A workspace's entries that the user declined in favour of their own of the same name.
  const std::vector<Entry>& declined_entries() const { return declined_entries_; }
  const std::vector<FileReport>& files() const { return reports_; }
  /// The file that servers are added to.
  Path user_file() const;

  /// A usable entry. Else `unavailable`, with a near miss, any syntax error, or its own problem.
  Result<const Entry*> find(std::string_view name) const;
  /// Even a disabled or broken one. Null if there is none.
  const Entry* listed(std::string_view name) const;

  void set_sources(Sources sources);
  /// Reads the files now, without waiting for word that they have changed.
  void reload();
  /// An entry that stands in no file, such as the demo's. It hides another of the same name.
  void add_built_in(const std::string& name, const Command& command);

  /// True for all but a workspace's entry that has no approval as it now stands.
  bool is_trusted(const Entry& entry) const { return trust_.trusts(entry); }
  std::vector<Approval> approvals() const { return trust_.approvals(); }
  Result<> revoke(const Approval& approval) { return trust_.revoke(approval); }

 protected:
  /// Empty if the user's file is not read.
  const Contents& user_contents() const;
  Error unknown_server(std::string_view name, bool suggests_adding) const;

  Ports ports_;
  std::vector<std::unique_ptr<WatchedFile>> watched_;
  std::map<std::string, Command> built_in_;
  TrustStore trust_{ports_, "trust"};
  TrustStore declined_{ports_, "declined"};
  /// The user's entries that a workspace's entry replaces, or would if it were not declined.
  std::map<std::string, Entry> replaced_;

 private:
  std::vector<WatchedFile::Origin> origins() const;
  std::vector<Entry> candidates() const;
  void update();
  void choose_entries();
  void report_on_files();
  template <typename T>
  void publish(T& published, T current);
  void notify_soon();

  Callback<void()> changed_;
  Sources sources_;
  Settings settings_;
  std::vector<Entry> entries_;
  std::vector<Entry> declined_entries_;
  std::vector<FileReport> reports_;
  Handle trust_listener_;
  Handle decline_listener_;
  Handle notifying_;
};

}  // namespace interlude::config
