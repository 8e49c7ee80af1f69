#include "rpc/message.h"

#include <cmath>

#include "core/text/strings.h"

namespace interlude::rpc {
namespace {

constexpr std::string_view envelope_start = R"({"jsonrpc":"2.0")";

struct Envelope {
  void note(size_t depth, const json::Member& member) {
    if (depth > 1) {
      mentions_tool_error |= member.value == "true" && member.is("isError");
      return;
    }
    if (member.is("id")) id = member.value;
    if (member.is("method")) method = member.value;
    if (member.is("params")) params = member.value;
    if (member.is("result")) result = member.value;
    if (member.is("error")) error = member.value;
  }

  json::Text id, method, params, result, error;
  bool mentions_tool_error = false;
};

std::string call_head(json::Text id, std::string_view method, json::Text params) {
  return concat(envelope_start, id.empty() ? "" : R"(,"id":)", id, R"(,"method":)",
                json::quote(method), params.empty() ? "" : R"(,"params":)");
}

}  // namespace

bool Answer::has_failed() const {
  return is_error || (may_be_tool_error && json::member(json, "isError") == "true");
}

std::string Answer::error_message() const {
  return is_error ? json::string_member(json, "message").value_or("") : "";
}

int Answer::error_code() const {
  if (!is_error) return 0;
  const double number = json::as_number(json::member(json, "code")).value_or(code::internal_error);
  return std::abs(number) < 1e9 ? static_cast<int>(number) : code::internal_error;
}

Result<Message> parse_message(std::string_view text) {
  Envelope envelope;
  const auto valid = json::validate(
      text, [&](size_t depth, const json::Member& member) { envelope.note(depth, member); });
  if (!valid) return valid.error();

  Message message;
  if (is_id(envelope.id)) message.id = envelope.id;
  if (envelope.params != "null") message.params = envelope.params;

  if (auto method = json::as_string(envelope.method)) {
    message.method = std::move(*method);
    if (envelope.id.empty()) message.kind = Message::Kind::notification;
    if (!message.id.empty()) message.kind = Message::Kind::request;
  } else if (json::is_object(envelope.error)) {
    message.kind = Message::Kind::response;
    message.answer = {.is_error = true, .json = envelope.error};
  } else if (!envelope.result.empty()) {
    message.kind = Message::Kind::response;
    message.answer = {.json = envelope.result, .may_be_tool_error = envelope.mentions_tool_error};
  }
  return message;
}

json::Text id_in_head(std::string_view head) {
  head = trim(head);
  const json::Text id = json::member(json::unvalidated(head), "id");
  if (!is_id(id) || !json::validate(id)) return {};
  const bool may_be_cut = id.str().end() == head.end();
  return may_be_cut ? json::Text() : id;
}

json::Text id_in_tail(std::string_view tail) {
  const size_t key = tail.rfind(R"("id")");
  if (key == tail.npos) return {};
  // It is the message's own id only if the rest closes one object and no more.
  const std::string rest = concat("{", tail.substr(key));
  const auto object = json::validate(rest);
  if (!object) return {};
  const json::Text id = json::member(*object, "id");
  return is_id(id) ? json::Text::unchecked(tail.substr(tail.find(id, key + 4), id.size()))
                   : json::Text();
}

Outgoing Outgoing::request(json::Text id, std::string_view method, json::Text params) {
  return {call_head(id, method, params), params};
}

Outgoing Outgoing::notification(std::string_view method, json::Text params) {
  return {call_head({}, method, params), params};
}

Outgoing Outgoing::response(json::Text id, const Answer& answer) {
  return {concat(envelope_start, R"(,"id":)", id.empty() ? "null" : id,
                 answer.is_error ? R"(,"error":)" : R"(,"result":)"),
          answer.json};
}

std::string Outgoing::text() const {
  std::string out;
  out.reserve(size());
  for (const std::string_view piece : pieces()) out += piece;
  return out;
}

json::OwnedText error_object(int code, std::string_view message, json::Text data) {
  return json::object_of(
      {{"code", json::number(code)}, {"message", json::quote(message)}, {"data", data}});
}

json::OwnedText error_object(const Error& error) {
  if (error.reason == Reason::invalid) return error_object(code::invalid_params, error.message);
  return error_object(code::request_failed, error.message,
                      json::object_of({{"reason", json::quote(name_of(error.reason))}}));
}

json::OwnedText id_key(json::Text id) {
  const auto string = json::as_string(id);
  return string ? json::quote(*string) : json::OwnedText(id);
}

}  // namespace interlude::rpc
