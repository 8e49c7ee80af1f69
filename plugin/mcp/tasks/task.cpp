#include "mcp/tasks/task.h"

#include <algorithm>

namespace interlude::mcp {
namespace {

Task::Status task_status_named(std::string_view name) {
  if (name == "input_required") return Task::Status::input_required;
  if (name == "completed") return Task::Status::completed;
  if (name == "failed") return Task::Status::failed;
  return name == "cancelled" ? Task::Status::cancelled : Task::Status::working;
}

}  // namespace

std::optional<Task> read_task(Task::Form form, json::Text state) {
  Task task{.form = form};
  for (const json::Member& member : json::members(state)) {
    const auto text = [&] { return json::as_string(member.value).value_or(""); };
    if (member.is("taskId") && json::is_string(member.value)) task.id = member.value;
    if (member.is("status")) task.status = task_status_named(text());
    if (member.is("statusMessage")) task.message = text();
    if (!member.is("pollInterval") && !member.is("pollIntervalMs")) continue;
    if (const auto milliseconds = json::as_number(member.value)) {
      task.poll_interval = Duration(static_cast<int64_t>(std::clamp(*milliseconds, 0.0, 1e9)));
    }
  }
  return task.id.empty() ? std::nullopt : std::optional(std::move(task));
}

json::OwnedText without_task_mark(json::Text result) {
  constexpr std::string_view mark = "io.modelcontextprotocol/related-task";
  const json::Text meta = json::member(result, "_meta");
  if (json::member(meta, mark).empty()) return json::OwnedText(result);
  const json::OwnedText rest = json::edited(meta, {{mark}});
  return json::edited(result, {{"_meta", rest == "{}" ? json::Text() : json::Text(rest)}});
}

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
