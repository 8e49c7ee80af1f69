#include "core/text/strings.h"
#include "core/text/text.h"
#include "editor/methods/methods.h"
#include "mcp/forms/form_schema.h"

namespace interlude::editor {
namespace {

using interaction::Choice;

constexpr std::pair<std::string_view, Choice> commands[] = {{"interlude.retry", Choice::retry},
                                                            {"interlude.reopen", Choice::reopen},
                                                            {"interlude.cancel", Choice::cancel}};

}  // namespace

json::OwnedText Methods::command_names() {
  std::vector<std::string_view> names;
  for (const auto& command : commands) names.push_back(command.first);
  return json::quoted_list_of(names);
}

Result<> Methods::answer(const protocol::AnswerParams& params) {
  interaction::Interactions& interactions = broker_.interactions();
  if (params.choice == Choice::paste)
    return interactions.paste(params.id, params.address.value_or(""));
  return interactions.answer(params.id, params.choice,
                             params.values.value_or(interaction::FormValues()));
}

Result<protocol::CheckedForm> Methods::check_form(const protocol::CheckFormParams& params) {
  std::vector<interaction::Field> fields;
  if (params.schema) {
    const auto valid = json::validate(*params.schema);
    if (!valid) return Error{Reason::invalid, "In `schema`, " + valid.error().message + "."};
    fields = mcp::read_input_schema(*valid);
  } else {
    const auto* asked = broker_.interactions().find(params.id.value_or(0));
    if (!asked || !asked->form()) return Error{Reason::withdrawn, "That form has closed."};
    fields = asked->form()->fields;
  }

  const auto checked =
      interaction::check_form(fields, params.values.value_or(interaction::FormValues()));
  return protocol::CheckedForm{
      checked.problems, checked.problems.empty() ? mcp::write_form(fields, checked.values) : "{}"};
}

Result<> Methods::execute_command(const protocol::ExecuteCommandParams& params) {
  const auto* const command =
      std::ranges::find(commands, params.command, &std::pair<std::string_view, Choice>::first);
  if (command == std::end(commands)) {
    return Error{Reason::invalid, concat("There is no command ", quoted_name(params.command),
                                         ". See docs/protocol.md.")};
  }
  const Choice choice = command->second;
  interaction::Interactions& interactions = broker_.interactions();
  if (params.arguments && !params.arguments->empty())
    return interactions.answer(params.arguments->front(), choice);
  if (choice == Choice::retry) {
    broker_.retry_all();
    place_.retry_all();
    return {};
  }

  std::vector<interaction::Id> waits;
  for (const interaction::Interaction* one : interactions.live()) {
    if (one->consented && !one->is_only_listed) waits.push_back(one->id);
  }
  for (const interaction::Id id : waits) (void)interactions.answer(id, choice);
  return {};
}

}  // namespace interlude::editor
