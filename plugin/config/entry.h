#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

  bool operator==(const Settings&) const = default;
};

/// Which of a server's tools agents are offered.
struct ToolFilter {
  /// Absent for all.
  std::optional<std::vector<std::string>> only;
  std::vector<std::string> hidden;

  bool offers(std::string_view tool) const;
  bool operator==(const ToolFilter&) const = default;
};

/// One server as a file describes it, with no variable read. An entry that compares equal after
/// an edit keeps its session.
struct Entry {
  enum class Scope { user, workspace, built_in };

  /// Exact, and not fit to show.
  std::string name;
  Scope scope = Scope::user;
  std::string file;
  /// The workspace folder that it runs in; empty if there is none.
  std::string folder;
  /// The entry and the inputs that it names, as canonical JSON: what trust is given to.
  std::string definition;
  bool is_remote = false;
  /// Its program or host, safe to show and free of secrets.
  std::string summary;
  bool disabled = false;
  /// Why it cannot be used.
  std::optional<Error> problem;
  std::optional<interaction::Opener> opener;
  ToolFilter tools;
  /// Links that the server opens, logs or answers with become questions.
  bool catches_links = true;
  /// One process of this stdio server serves every editor, agent and command.
  bool is_shared = false;

  bool operator==(const Entry&) const = default;
};

/// A workspace's entry that the user has trusted.
struct Approval {
  std::string file;
  std::string server;
};

}  // namespace interlude::config
