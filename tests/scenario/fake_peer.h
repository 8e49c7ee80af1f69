#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <stdexcept>
#include <string>

#include "core/text/strings.h"
#include "rpc/message.h"
#include "support/fake_clock.h"
#include "support/raw_json.h"

namespace interlude::testing {

/// The value at a path of member names and array indexes, as JSON text.
inline std::string dig(RawJson value, std::string_view path) {
  for (const std::string_view step : split(path, '|')) {
    const auto index = parse_unsigned(step);
    const auto list = json::elements(value);
    value = index && *index < list.size() ? list[*index] : json::member(value, step);
  }
  return std::string(value);
}

inline std::string dig_string(RawJson value, std::string_view path) {
  return json::as_string(RawJson(dig(value, path))).value_or("");
}

/// One end of a JSON-RPC link, played by a test. All that it does is followed by all that this
/// causes at once, and what it hears waits until the test takes it.
class FakePeer {
 public:
  struct Heard {
    std::string id;
    std::string method;
    std::string params;
  };

  explicit FakePeer(FakeClock& clock) : clock_(clock) {}

  /// Gives the request's id.
  std::string request(std::string_view method, RawJson params = "{}") {
    std::string id = std::to_string(++last_id_);
    say(rpc::Outgoing::request(RawJson(id), method, params).text());
    return id;
  }
  void notify(std::string_view method, RawJson params = "{}") {
    say(rpc::Outgoing::notification(method, params).text());
  }
  void reply(const Heard& request, RawJson result) {
    say(rpc::Outgoing::response(RawJson(request.id), {.json = result}).text());
  }
  void fail(const Heard& request, RawJson error) {
    say(rpc::Outgoing::response(RawJson(request.id), {.is_error = true, .json = error}).text());
  }
  void say(const std::string& text) {
    write(text);
    if (!hearing_) clock_.settle();
  }

  /// Throws if there is none, which fails the test.
  Heard next(std::string_view method) {
    const auto found = std::ranges::find(inbox, method, &Heard::method);
    if (found == inbox.end()) throw std::runtime_error(concat("nobody sent ", method));
    Heard heard = *found;
    inbox.erase(found);
    return heard;
  }
  size_t count(std::string_view method) const {
    return std::ranges::count(inbox, method, &Heard::method);
  }

  /// "open", "ok", our reason for failing, or else the error's code.
  std::string ending(const std::string& id) const {
    if (results.contains(id)) return "ok";
    if (!errors.contains(id)) return "open";
    const std::string reason = dig_string(errors.at(id), "data|reason");
    return reason.empty() ? dig(errors.at(id), "code") : reason;
  }
  std::string error_message(const std::string& id) const {
    return dig_string(errors.at(id), "message");
  }

  void hear(std::string_view text) {
    const rpc::Message message = *rpc::parse_message(text);
    const std::string id(message.id);
    if (message.kind == rpc::Message::Kind::response) {
      if (!id.empty() && ending(id) != "open") throw std::runtime_error("answered twice: " + id);
      (message.answer.is_error ? errors : results)[id] = message.answer.json;
      return;
    }
    const Heard heard{id, message.method, std::string(message.params)};
    const auto habit = habits.find(heard.method);
    if (habit == habits.end()) return inbox.push_back(heard);
    hearing_ = true;
    habit->second(heard);
    hearing_ = false;
  }

  Callback<void(const std::string&)> write;
  /// What it does at once on hearing a method.
  std::map<std::string, Callback<void(const Heard&)>> habits;
  std::deque<Heard> inbox;
  std::map<std::string, std::string> results;
  std::map<std::string, std::string> errors;

 private:
  FakeClock& clock_;
  unsigned last_id_ = 1000;
  bool hearing_ = false;
};

}  // namespace interlude::testing
