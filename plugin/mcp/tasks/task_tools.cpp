#include "mcp/tasks/task_tools.h"

namespace interlude::mcp {

TaskTools::TaskTools(json::Text server_capabilities) {
  json::Text declared = server_capabilities;
  for (const char* name : {"tasks", "requests", "tools", "call"}) {
    declared = json::member(declared, name);
  }
  server_has_tasks_ = json::is_object(declared) || declared == "true";
}

void TaskTools::learn(json::Text page) {
  constexpr size_t most_tools = 10'000;
  if (!server_has_tasks_) return;
  if (runs_as_task_.size() > most_tools) forget();
  for (const json::Text tool : json::elements(json::member(page, "tools"))) {
    const auto support = json::string_member(json::member(tool, "execution"), "taskSupport");
    // Given the choice, a task is better: it outlasts a broken connection.
    runs_as_task_[json::string_member(tool, "name").value_or("")] =
        support == "required" || support == "optional";
  }
}

std::optional<bool> TaskTools::runs_as_task(json::Text params) const {
  if (!server_has_tasks_) return false;
  const auto known = runs_as_task_.find(json::string_member(params, "name").value_or(""));
  return known == runs_as_task_.end() ? std::nullopt : std::optional(known->second);
}

}  // namespace interlude::mcp
