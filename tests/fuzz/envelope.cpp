// Our scanner and Boost.JSON agree on what is JSON and what it says, and a message survives a
// relay.
#include <boost/json/parse.hpp>

#include "core/json/json.h"
#include "core/json/json_text.h"
#include "core/limits.h"
#include "fuzz/fuzz.h"
#include "rpc/message.h"
#include "support/raw_json.h"

namespace interlude {
namespace {

/// Boost.JSON refuses half a surrogate pair and a huge exponent, both of which we have to pass on.
bool is_beyond_boost(const boost::system::error_code& code) {
  using boost::json::error;
  return code == error::illegal_leading_surrogate || code == error::illegal_trailing_surrogate ||
         code == error::exponent_overflow;
}

void compare(json::Text text, const json::Value& value, int depth) {
  if (depth == 0) return;
  if (const auto* const string = value.if_string()) {
    require(json::as_string(text) == std::string_view(*string), "strings agree");
  } else if (const auto* const array = value.if_array()) {
    const auto elements = json::elements(text);
    require(elements.size() == array->size(), "arrays agree");
    for (size_t i = 0; i < elements.size(); ++i) compare(elements[i], (*array)[i], depth - 1);
  } else if (const auto* const object = value.if_object()) {
    for (const auto& [key, member] : *object) compare(json::member(text, key), member, depth - 1);
  } else {
    require(json::is_number(text) == value.is_number(), "numbers agree");
  }
}

void check_relay(const rpc::Message& message) {
  using Kind = rpc::Message::Kind;
  if (message.kind == Kind::malformed) return;
  const std::string sent =
      (message.kind == Kind::response ? rpc::Outgoing::response(message.id, message.answer)
       : message.kind == Kind::request
           ? rpc::Outgoing::request(message.id, message.method, message.params)
           : rpc::Outgoing::notification(message.method, message.params))
          .text();
  const auto again = rpc::parse_message(sent);
  require(again && again->kind == message.kind && again->id == message.id, "the envelope survives");
  require(message.kind == Kind::response ? again->answer.json == message.answer.json
                                         : again->params == message.params,
          "the payload keeps its bytes");
  require(rpc::id_key(message.id) == rpc::id_key(again->id) &&
              message.answer.error_code() == again->answer.error_code(),
          "what we act on is the same");
}

}  // namespace

void fuzz(std::string_view input) {
  for (const json::Text id : {rpc::id_in_head(input), rpc::id_in_tail(input)}) {
    require(id.empty() || json::validate(id), "a salvaged id is JSON");
  }
  require(json::as_string(json::quote(input)) == valid_utf8(input), "quoting loses nothing");

  const auto text = json::validate(input);
  const std::string well_formed = valid_utf8(input);
  boost::system::error_code error;
  boost::json::parse_options options;
  options.max_depth = limits::message_depth;
  const json::Value value = boost::json::parse(well_formed, error, {}, options);
  const bool has_surrogate = input.find("\\ud") != input.npos || input.find("\\uD") != input.npos;
  if (!is_beyond_boost(error) && !(error && has_surrogate)) {
    require(static_cast<bool>(text) == !error, "both call it JSON, or neither");
  }
  if (!text) return;

  if (!error && well_formed == input) compare(*text, value, 8);
  require(static_cast<bool>(json::validate(json::indented(*text))), "indenting leaves JSON");
  require(json::parse(input) || error == boost::json::error::exponent_overflow || has_surrogate,
          "what is JSON can be decoded");
  if (json::is_object(*text)) {
    const std::string edited = json::edited(*text, {{"id", "1"}, {"params", {}}});
    require(json::validate(edited) && json::member(RawJson(edited), "id") == "1" &&
                json::member(RawJson(edited), "params").empty() &&
                json::member(RawJson(edited), "result") == json::member(*text, "result"),
            "an edit changes what it names, and no more");
  }
  if (const auto message = rpc::parse_message(input)) check_relay(*message);
}

}  // namespace interlude
