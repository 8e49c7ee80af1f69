#include "mcp/tasks/task_inputs.h"

#include <set>
#include <utility>

#include "core/limits.h"
#include "mcp/dialect/dialects.h"

namespace interlude::mcp {

TaskInputs::~TaskInputs() {
  // A link that has had its yes is left for the user to finish, as with any call.
  for (const auto& [key, input] : std::exchange(inputs_, {})) {
    if (!input.is_answered) events_.withdrew(input.id);
  }
}

Result<> TaskInputs::review(json::Text state) {
  constexpr size_t most_inputs = 1000;
  auto demands = input_required::read_demands(state);
  if (!demands) return demands.error();
  if (demands->size() > limits::questions_per_server || inputs_.size() > most_inputs) {
    return Error{Reason::limit, "It asks too many questions."};
  }

  std::set<std::string> listed;
  for (Demand& demand : *demands) {
    const std::string key = json::as_string(json::Text::unchecked(demand.key)).value_or("");
    listed.insert(key);
    const Input& input = inputs_[key];
    if (!input.is_answered && input.asking.expired()) ask(key, std::move(demand));
  }
  for (auto& [key, input] : inputs_) {
    if (!listed.contains(key) && !std::exchange(input.is_answered, true))
      events_.withdrew(input.id);
  }
  return {};
}

void TaskInputs::ask(const std::string& key, Demand demand) {
  if (std::holds_alternative<RootsDemand>(demand.what)) return answer(key, roots_());

  Input& input = inputs_[key];
  input.id = json::quote(concat("task ", task_id_, ' ', key));
  const auto asking = std::make_shared<char>();
  input.asking = asking;
  rpc::Reply reply(
      input.id, [this, key, asking, inputs = lifetime_.witness()](const rpc::Outgoing& response) {
        if (inputs.ended()) return;
        const std::string text = response.text();
        const json::Text result = json::member(json::Text::unchecked(text), "result");
        // The extension has no way to answer with an error, as for a link that is blocked.
        result.empty() ? answer(key, elicitation::write_result(Consent::cancel, {}))
                       : answer(key, result);
      });

  if (auto* link = std::get_if<LinkDemand>(&demand.what)) {
    link->id = input.id;
    return events_.requested({std::move(*link), std::move(reply), elicitation_dialect.answer});
  }
  events_.requested(
      {std::get<FormDemand>(std::move(demand.what)), std::move(reply), elicitation_dialect.answer});
}

void TaskInputs::answer(const std::string& key, json::Text response) {
  const auto input = inputs_.find(key);
  if (input == inputs_.end() || std::exchange(input->second.is_answered, true)) return;
  input->second.response = response;
  answered_();
}

void TaskInputs::complete() {
  for (auto& [key, input] : inputs_) {
    if (input.is_answered && !input.id.empty()) events_.completed(input.id);
  }
}

json::OwnedText TaskInputs::responses() const {
  std::vector<json::NamedValue> due;
  for (const auto& [key, input] : inputs_) {
    if (!input.response.empty()) due.emplace_back(key, input.response);
  }
  return due.empty() ? json::OwnedText() : json::object_of_members(due);
}

void TaskInputs::acknowledge(json::Text responses) {
  for (auto& [key, input] : inputs_) {
    if (!json::member(responses, key).empty()) input.response = {};
  }
}

}  // namespace interlude::mcp
