#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/json/json_text.h"
#include "interaction/interaction.h"

/// What an asker and a place say to each other, as lines of JSON-RPC on a private socket. Either
/// may have connected. A change that an older process cannot read needs new names for the methods.
namespace interlude::question_routing {

namespace method {
/// A request from the asker, answered with the place's note. It also shows that the place runs.
inline constexpr std::string_view describe = "questions/describe";
/// From the asker, `{questions}`: those that have changed. The first holds all that are open.
inline constexpr std::string_view update = "questions/update";
/// From the place: an Answer.
inline constexpr std::string_view answer = "questions/answer";
/// From the place: the person says to retry every parked call, or is back from the browser.
inline constexpr std::string_view retry_all = "questions/retryAll";
inline constexpr std::string_view focus = "questions/focus";
}  // namespace method

/// `is_only_listed` tells the place that the question is being put somewhere else.
json::OwnedText write_question(const interaction::Interaction& interaction, bool is_only_listed);
/// A link comes as its text and its sender's kind alone, for the place to judge.
interaction::Interaction read_question(json::Text text);

/// What has happened to a question at a place.
struct Answer {
  interaction::Id id = 0;
  /// `lose` says that the place cannot ask after all. Absent for a retry or a paste.
  std::optional<interaction::Event> event;
  SafeText problem;
  interaction::FormValues values;
  std::optional<std::string> pasted;
};

json::OwnedText write_answer(const Answer& answer);
Answer read_answer(json::Text text);

}  // namespace interlude::question_routing
