#include <algorithm>

#include "setup/plan.h"
#include "setup/stable_program_path.h"
#include "terminal/commands/commands.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {
namespace {

using setup::EntryPlan;
using setup::FilePlan;
using setup::Plan;

const char* name_of(EntryPlan::Action action) {
  switch (action) {
    case EntryPlan::Action::wrap: return "wrap";
    case EntryPlan::Action::unwrap: return "unwrap";
    case EntryPlan::Action::repair: return "repair";
    case EntryPlan::Action::keep: return "keep";
    case EntryPlan::Action::leave: break;
  }
  return "leave";
}

bool has_change(const Plan& plan) {
  return std::ranges::any_of(plan.files, &FilePlan::has_change);
}

Page plan_page(Page page, const Plan& plan) {
  for (const FilePlan& file : plan.files) {
    page.line(concat(page.paint(file.agent, Tone::strong), "  ", safe_text(file.path)));
    if (file.problem) {
      page.paragraph(*file.problem, Tone::danger, 2).line();
      continue;
    }
    for (const EntryPlan& entry : file.entries) {
      const SafeText label = padded(concat("  ", name_of(entry.action)), width_of("  unwrap "));
      const SafeText project =
          entry.project.empty() ? "" : concat(" (", safe_text(entry.project), ')');
      page.item(label, entry.is_changed() ? Tone::good : Tone::quiet,
                concat(safe_text(entry.name), project, ": ", entry.detail));
    }
    page.line();
  }
  if (has_change(plan) && !plan.undoes) {
    page.paragraph(
        concat("Wrapped entries start ", safe_text(plan.program),
               ". Their tools' names, their variables and the agents' rules stay as they are."));
  }
  return page;
}

json::OwnedText plan_json(const Plan& plan) {
  std::vector<json::OwnedText> files;
  for (const FilePlan& file : plan.files) {
    std::vector<json::OwnedText> servers;
    servers.reserve(file.entries.size());
    for (const EntryPlan& entry : file.entries) {
      servers.push_back(
          json::object_of({{"name", json::quote(entry.name)},
                           {"project", entry.project.empty() ? "" : json::quote(entry.project)},
                           {"action", json::quote(name_of(entry.action))},
                           {"detail", json::quote(entry.detail)}}));
    }
    files.push_back(json::object_of({{"agent", json::quote(file.agent)},
                                     {"file", json::quote(valid_utf8(file.path))},
                                     {"written", json::boolean(file.is_written)},
                                     {"problem", file.problem ? json::quote(*file.problem) : ""},
                                     {"servers", json::list_of(servers)}}));
  }
  return json::object_of(
      {{"program", json::quote(valid_utf8(plan.program))}, {"files", json::list_of(files)}});
}

SafeText closing_words(const Plan& plan) {
  std::vector<SafeText> agents;
  bool has_remote = false;
  for (const FilePlan& file : plan.files) {
    if (!file.is_written) continue;
    if (std::ranges::count(agents, file.agent) == 0) agents.push_back(file.agent);
    has_remote |= std::ranges::any_of(
        file.entries, [](const EntryPlan& entry) { return entry.is_remote && entry.is_changed(); });
  }
  if (!agents.empty()) {
    SafeText restart = concat("Done. Restart ", join(agents, ", "), '.');
    if (plan.undoes) return restart;
    return concat(restart,
                  has_remote ? " A remote server that needs a sign-in will ask for it once." : "",
                  " `interlude setup --undo` takes this back.");
  }
  if (!plan.files.empty()) return "Nothing was changed.";
  return plan.undoes
             ? "No agent has a wrapped server."
             : "No agent's own file has a server in it. Add one to an agent, and run this again.";
}

/// `is_shown` if the person has seen the plan already.
Outcome setup_outcome(Session& session, const Plan& plan, bool is_shown, Outcome outcome = {}) {
  std::vector<SafeText> complaints;
  for (const FilePlan& file : plan.files) {
    if (!file.problem) continue;
    complaints.push_back(is_shown ? concat(safe_text(file.path), ": ", *file.problem)
                                  : concat(safe_text(file.path), " was left as it is."));
  }
  if (outcome.status == ExitStatus::success && !complaints.empty()) {
    outcome = {.status = ExitStatus::failed, .complaint = join(complaints, "\n")};
  }
  Page page = is_shown ? session.page() : plan_page(session.page(), plan);
  outcome.output = session.success(page.paragraph(closing_words(plan)), plan_json(plan)).output;
  return outcome;
}

/// Shows the plan, and carries it out on a yes.
class SetupQuestion {
 public:
  SetupQuestion(Session& session, Plan plan)
      : session_(session),
        plan_(std::move(plan)),
        keyboard_(session.terminal(), session.ports().clock, session.console(),
                  [this] { answer(false); }) {
    session.console().show(plan_page(session.console().page(), plan_));
    keyboard_.await_pause([this] {
      keyboard_.read_line({"Change these files? [y/N] "},
                          [this](const std::optional<std::string>& line) {
                            const std::string word = ascii_lower(trim(line.value_or("")));
                            answer(word == "y" || word == "yes");
                          });
    });
  }

 private:
  void answer(bool is_yes) {
    if (is_yes) setup::carry_out(session_.ports(), plan_);
    session_.finish(
        setup_outcome(session_, plan_, true,
                      {.status = is_yes ? ExitStatus::success : ExitStatus::not_approved}));
  }

  Session& session_;
  Plan plan_;
  Keyboard keyboard_;
};

}  // namespace

Started start(Session& session, const Setup& command) {
  Result<Plan> plan = setup::make_plan(
      session.ports(),
      {command.agents, command.undoes, session.broker().configuration().settings().allow_hosts});
  if (!plan) return plan.error();
  if (!command.is_dry_run) setup::refresh_program_copy(session.ports());
  if (command.is_dry_run || !has_change(*plan)) return setup_outcome(session, *plan, false);
  if (command.is_confirmed) {
    setup::carry_out(session.ports(), *plan);
    return setup_outcome(session, *plan, false);
  }
  if (session.terminal().is_attended()) return start_work<SetupQuestion>(session, std::move(*plan));
  return setup_outcome(
      session, *plan, false,
      {.status = ExitStatus::needs_terminal,
       .complaint = "There is no terminal to ask on. Run this in one, or add --yes."});
}

}  // namespace interlude::terminal
