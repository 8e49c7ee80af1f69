#include "mcp/dialect/user_interaction_tracker.h"

#include <algorithm>
#include <utility>

#include "core/text/text.h"

namespace interlude::mcp {

Tracker::Tracker(Clock& clock, std::shared_ptr<Session> session, std::string id,
                 json::OwnedText token, Events events)
    : clock_(clock),
      session_(std::move(session)),
      id_(std::move(id)),
      token_(std::move(token)),
      events_(std::move(events)),
      // The token stays live after the request is answered: many servers answer first.
      watching_(
          session_->watch_progress(token_, [this](json::Text params) { on_progress(params); })) {
  track();
}

void Tracker::renew() {
  if (std::exchange(has_hinted_, false)) track();
}

void Tracker::track() {
  const json::OwnedText params =
      json::object_of({{"id", json::Text::unchecked(id_)},
                       {"_meta", json::object_of({{"progressToken", token_}})}});
  tracking_ = session_->request("interaction/track", params,
                                [this, sent = clock_.now()](const Outcome& outcome) {
                                  on_outcome(outcome, clock_.now() - sent);
                                });
}

void Tracker::on_outcome(const Outcome& outcome, Duration waited) {
  const auto* answer = std::get_if<rpc::Answer>(&outcome);
  if (answer && !answer->is_error) {
    has_hinted_ = waited > std::chrono::seconds(1);
    if (has_hinted_) events_.hinted();
    return;
  }

  const int code = answer ? answer->error_code() : 0;
  if (code == rpc::code::method_not_found || code == rpc::code::invalid_params) return;
  if (waited > std::chrono::seconds(10)) pace_.reset();
  tracking_ = clock_.after(pace_.next(), [this] { track(); });
}

void Tracker::on_progress(json::Text params) const {
  interaction::Progress progress = read_progress(params);
  if (progress.fraction == 1.0) return events_.completed();
  events_.progressed(std::move(progress));
}

interaction::Progress read_progress(json::Text params) {
  constexpr size_t longest_message = 200;
  interaction::Progress progress;
  if (const auto message = json::string_member(params, "message")) {
    progress.message = safe_text(safe_message(*message), longest_message);
  }
  const auto done = json::as_number(json::member(params, "progress"));
  const auto total = json::as_number(json::member(params, "total"));
  if (done && total > 0) progress.fraction = std::clamp(*done / *total, 0.0, 1.0);
  return progress;
}

}  // namespace interlude::mcp
