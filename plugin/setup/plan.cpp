#include "setup/plan.h"

#include <algorithm>

#include "config/edit/tool_files.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "setup/agents.h"
#include "setup/file_planner.h"
#include "setup/lasting_program.h"

namespace interlude::setup {
namespace {

Result<> check_agents(const std::vector<std::string>& wanted) {
  std::vector<std::string> ids;
  for (const Agent& agent : agents()) ids.emplace_back(agent.id);
  for (const std::string& id : wanted) {
    if (std::ranges::count(ids, id) > 0) continue;
    return Error{Reason::invalid, concat("There is no agent ", quoted_name(id), ". Setup knows ",
                                         safe_text(join(ids, ", ")), '.')};
  }
  return {};
}

/// People type an agent's name as they type its command, or as it is spelt on its website.
std::string usual_id(std::string_view typed) {
  std::string id = ascii_lower(typed);
  std::ranges::replace(id, ' ', '-');
  if (id == "claude") return "claude-code";
  return id == "gemini-cli" ? "gemini" : id;
}

Result<> write_file(Ports ports, const Plan& plan, const FilePlan& file) {
  if (!plan.undoes) {
    if (Result<> provided = provide_program(ports, plan.program); !provided) return provided;
  }
  const auto bytes = ports.files.read(file.path);
  if (!bytes) return bytes.error();
  if (*bytes != file.bytes_before) {
    return Error{Reason::unavailable, "it has changed since it was read; run this again"};
  }
  return ports.files.write(file.path, file.bytes_after);
}

}  // namespace

Result<Plan> make_plan(Ports ports, const Request& request) {
  std::vector<std::string> wanted(request.agents.size());
  std::ranges::transform(request.agents, wanted.begin(), usual_id);
  if (const Result<> known = check_agents(wanted); !known) return known.error();

  Plan plan{.program = lasting_program(ports), .undoes = request.undoes};
  const Originals originals = read_originals(ports);
  std::vector<Path> seen;
  for (const Agent& agent : agents()) {
    if (!wanted.empty() && std::ranges::count(wanted, agent.id) == 0) continue;
    for (const auto& [tool, path] : config::known_files(ports.host)) {
      if (tool != agent.name || !ports.files.status(path)) continue;
      // People link one agent's file to another's.
      const Path real = ports.files.canonical(path);
      if (std::ranges::count(seen, real) > 0) continue;
      seen.push_back(real);
      FilePlan file = plan_file(path, {ports, agent, plan.program, {}, request.allow_hosts},
                                request.undoes, originals);
      if (file.problem || !file.entries.empty()) plan.files.push_back(std::move(file));
    }
  }
  return plan;
}

void carry_out(Ports ports, Plan& plan) {
  Originals originals = read_originals(ports);
  for (FilePlan& file : plan.files) {
    if (!file.has_change()) continue;
    if (const Result<> written = write_file(ports, plan, file); !written) {
      file.problem = concat("It was not written: ", written.error().message, '.');
      continue;
    }
    file.is_written = true;
    for (const auto& [key, original] : file.originals) {
      originals.erase(key);
      if (original) originals.emplace(key, *original);
    }
    if (const Result<> kept = write_originals(ports, originals); !kept && !plan.undoes) {
      ports.host.log(
          concat("An undo will give back the same servers, but maybe not the same bytes: ",
                 kept.error().message, '.'));
    }
  }
}

}  // namespace interlude::setup
