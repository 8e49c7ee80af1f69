#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/json/json_text.h"
#include "core/result.h"

/// The JSON-RPC envelope. Payloads stay views of the text that they came in.
namespace interlude::rpc {

namespace code {
inline constexpr int parse_error = -32700;
inline constexpr int invalid_request = -32600;
inline constexpr int method_not_found = -32601;
inline constexpr int invalid_params = -32602;
inline constexpr int internal_error = -32603;
inline constexpr int request_cancelled = -32800;
inline constexpr int request_failed = -32803;
}  // namespace code

/// A result or an error object.
struct Answer {
  bool is_error = false;
  json::Text json;
  /// False where parsing has shown it, which saves another pass over a large result.
  bool may_be_tool_error = true;

  /// An error object, or a tool's result with `isError`.
  bool has_failed() const;
  /// Zero for a result.
  int error_code() const;
  /// As the sender wrote it, so not yet fit to show. Empty for a result.
  std::string error_message() const;
};

struct Message {
  enum class Kind { request, notification, response, malformed };

  Kind kind = Kind::malformed;
  /// A string or a number; empty when absent or null.
  json::Text id;
  std::string method;
  json::Text params;
  Answer answer;
};

/// Fails for what is not JSON, or is too deep. JSON that is no message is Kind::malformed.
Result<Message> parse_message(std::string_view text);

/// The id of a message that was too large or too deep to read, from its start or its end.
json::Text id_in_head(std::string_view head);
json::Text id_in_tail(std::string_view tail);

/// A message to send, as pieces that point into the arguments that it was made from.
class Outgoing {
 public:
  static Outgoing request(json::Text id, std::string_view method, json::Text params);
  static Outgoing notification(std::string_view method, json::Text params);
  static Outgoing response(json::Text id, const Answer& answer);
  /// `messages` has commas between them.
  static Outgoing batch(json::Text messages) { return {"[", messages}; }

  std::array<std::string_view, 3> pieces() const {
    return {head_, payload_, head_.front() == '[' ? "]" : "}"};
  }
  size_t size() const { return head_.size() + payload_.size() + 1; }
  std::string text() const;

 private:
  Outgoing(std::string head, json::Text payload) : head_(std::move(head)), payload_(payload) {}

  std::string head_;
  json::Text payload_;
};

json::OwnedText error_object(int code, std::string_view message, json::Text data = {});

/// One of our own failures: -32602 for `invalid`, else -32803 with `data.reason`.
json::OwnedText error_object(const Error& error);

inline bool is_id(json::Text text) {
  return json::is_string(text) || json::is_number(text);
}

/// One spelling for each id, so that "a" and "\u0061" find the same request.
json::OwnedText id_key(json::Text id);

}  // namespace interlude::rpc
