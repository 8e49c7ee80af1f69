#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

/// Which of a server's tools, prompts or resources agents are offered. `*` is a wildcard.
struct ToolFilter {
  /// A name must be on each of these lists.
  std::vector<std::vector<std::string>> allowed;
  std::vector<std::string> hidden;

  bool offers(std::string_view name) const;
  bool operator==(const ToolFilter&) const = default;
};

/// One server as a file describes it, with no variable read. An entry that compares equal after
/// an edit keeps its session.
struct Entry {
  enum class Scope { user, workspace, built_in };

  /// Exact, and not fit to show.
  std::string name;
  Scope scope = Scope::user;
  Path file;
  /// Where it runs: a workspace folder, or the home folder if restricted. Empty if there is none.
  Path folder;
  /// The entry and the inputs that it names, as canonical JSON: what trust is given to.
  json::OwnedText definition;
  bool is_remote = false;
  /// Its program or host, safe to show and free of secrets.
  SafeText summary;
  bool disabled = false;
  /// Why it cannot be used.
  std::optional<Error> problem;
  std::optional<interaction::Opener> opener;
  /// Its own `timeout`, in place of the setting.
  std::optional<Duration> request_time;
  bool has_headers_helper = false;
  ToolFilter tools;
  ToolFilter prompts;
  /// By URI or URI template.
  ToolFilter resources;
  /// Links that the server opens, logs or answers with become questions.
  bool catches_links = true;
  /// One process of this stdio server serves every editor, agent and command.
  bool is_shared = false;
  /// False if the entry switches OAuth off.
  bool signs_in = true;
  /// The editor does not trust the workspace, so nothing may be taken from it.
  bool is_restricted = false;
  /// The key that disables it.
  SafeText disabled_by;

  bool operator==(const Entry&) const = default;
};

/// A workspace's entry that the user has trusted.
struct Approval {
  Path file;
  std::string server;
};

}  // namespace interlude::config
