#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/ports.h"
#include "setup/original.h"

/// `interlude setup`: what it would change in the agents' own files, and then changing it.
/// docs/setup.md describes it.
namespace interlude::setup {

struct Request {
  /// Ids of agents; none for all.
  std::vector<std::string> agents;
  bool undoes = false;
  std::vector<std::string> allow_hosts;
};

struct EntryPlan {
  /// `repair` is for a wrapped entry whose Interlude is gone.
  enum class Action { wrap, unwrap, repair, keep, leave };

  std::string name;
  /// The folder of the one project that it is for, or empty.
  std::string project;
  Action action = Action::leave;
  /// What it will run, or why it is left. It holds none of the server's arguments or variables.
  SafeText detail;
  bool is_remote = false;
  /// To remember once it is wrapped.
  Original original;

  bool is_changed() const { return action != Action::keep && action != Action::leave; }
};

struct FilePlan {
  SafeText agent;
  Path path;
  std::vector<EntryPlan> entries;
  /// Why it is not written, as a sentence.
  std::optional<SafeText> problem;
  std::string bytes_before;
  std::string bytes_after;
  bool is_written = false;

  bool has_change() const {
    return !problem && std::ranges::any_of(entries, &EntryPlan::is_changed);
  }
};

struct Plan {
  /// What wrapped entries start.
  Path program;
  bool undoes = false;
  std::vector<FilePlan> files;
};

/// Writes nothing. Fails for an agent that it does not know.
Result<Plan> make_plan(Ports ports, const Request& request);

/// Writes each file that is still as it was read, and notes in the plan how that went.
void carry_out(Ports ports, Plan& plan);

}  // namespace interlude::setup
