#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/name_filter.h"
#include "core/json/json_text.h"
#include "core/path.h"
#include "core/ports/clock.h"
#include "core/result.h"
#include "interaction/browser.h"

namespace interlude::config {

/// What stands under `interlude` in the user's file.
struct Settings {
  Duration request_time = std::chrono::seconds(300);
  Duration wait_time = std::chrono::seconds(900);
  /// How long a server runs on that has only been listed, or a shared one that all have left.
  Duration idle_time = std::chrono::seconds(60);
  interaction::Opener opener;
  std::vector<std::string> allow_hosts;
  bool retry_on_focus = true;
  /// Calls and servers' logs are kept on disk.
  bool keeps_history = true;

  bool operator==(const Settings&) const = default;
};

/// What an entry says of its server, apart from how to reach it.
struct EntryOptions {
  bool is_remote = false;
  /// The key that switches it off, or empty.
  SafeText disabled_by;
  /// Its own `timeout`, in place of the setting.
  std::optional<Duration> request_time;
  NameFilter tools;
  NameFilter prompts;
  /// By URI or URI template.
  NameFilter resources;
  /// Links that the server opens, logs or answers with become questions.
  bool catches_links = true;
  /// One process of this stdio server serves every editor, agent and command.
  bool is_shared = false;
  /// False if the entry switches OAuth off.
  bool signs_in = true;
  /// What `interlude mcp` calls the server, if the entry runs that around it.
  std::optional<std::string> wrapped_as;

  bool operator==(const EntryOptions&) const = default;
};

/// One server as a file describes it, with no variable read. An entry that compares equal after
/// an edit keeps its session.
struct Entry : EntryOptions {
  enum class Scope { user, workspace, built_in };

  /// Exact, and not fit to show.
  std::string name;
  Scope scope = Scope::user;
  Path file;
  /// Where it runs: a workspace folder, or the home folder if restricted. Empty if there is none.
  Path folder;
  /// The entry and the inputs that it names, as canonical JSON: what trust is given to.
  json::OwnedText definition;
  /// Its program or host, safe to show and free of secrets.
  SafeText summary;
  bool disabled = false;
  /// Why it cannot be used.
  std::optional<Error> problem;
  std::optional<interaction::Opener> opener;
  bool has_headers_helper = false;
  /// The editor does not trust the workspace, so nothing may be taken from it.
  bool is_restricted = false;

  bool operator==(const Entry&) const = default;
};

/// A workspace's entry that the user has trusted.
struct Approval {
  Path file;
  std::string server;
};

}  // namespace interlude::config
