#include "wire.h"

#include <utility>

#include "support/raw_json.h"

namespace interlude::simulation {
namespace {

std::string action_in(RawJson result) {
  return json::as_string(json::member(result, "action")).value_or("");
}

}  // namespace

Incoming::Incoming(Context& context, std::string_view server, std::string_view text, Line way_back)
    : line(std::move(way_back)) {
  const rpc::Message message = *rpc::parse_message(text);
  id = message.id;
  method = message.method;
  params = message.params;

  if (method.empty()) {
    context.journal.note(server, " <- answer to ", id, ' ', message.answer.json);
    const bool is_yes = message.answer.json == "{}" || action_in(message.answer.json) == "accept";
    says_yes = is_yes && !message.answer.is_error;
    if (says_yes) context.checker.request_accepted(id);
    return;
  }

  // A command can set nothing but a tool's arguments.
  const json::Text arguments = json::member(RawJson(params), "arguments");
  const auto call = parse_unsigned(
      json::member(arguments.empty() ? json::Text(RawJson(params)) : arguments, "call"));
  if (!call) {
    context.journal.note(server, " <- ", method, ' ', id,
                         json::member(RawJson(params), "requestId"));
    return;
  }

  const json::Text responses = json::member(RawJson(params), "inputResponses");
  context.journal.note(server, " <- ", method, ' ', id, ", call ", *call, ' ', responses);
  std::map<std::string, std::string> actions;
  for (const json::Member& response : json::members(responses)) {
    const std::string& action = actions[std::string(response.key)] = action_in(response.value);
    says_no |= action == "decline" || action == "cancel";
  }
  attempt = context.checker.call_arrived(*call, actions, line.is_open);
}

}  // namespace interlude::simulation
