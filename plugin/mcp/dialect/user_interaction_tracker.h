#pragma once

#include <memory>
#include <string>

#include "core/backoff.h"
#include "interaction/interaction.h"
#include "mcp/session.h"

namespace interlude::mcp {

/// Follows one interaction with `interaction/track`, until it is destroyed.
class Tracker {
 public:
  /// Any of them may destroy the tracker.
  struct Events {
    Callback<void(interaction::Progress)> progressed;
    Callback<void()> completed;
    /// The server ended the request without a word of completion, which may mean the same.
    Callback<void()> hinted;
  };

  /// `token` is a progress token that nothing else in the session uses. `id` is JSON text.
  Tracker(Clock& clock, std::shared_ptr<Session> session, std::string id, json::OwnedText token,
          Events events);

  /// Asks again if the last request ended with a hint.
  void renew();

 private:
  void track();
  void on_outcome(const Outcome& outcome, Duration waited);
  void on_progress(json::Text params) const;

  Clock& clock_;
  std::shared_ptr<Session> session_;
  std::string id_;
  json::OwnedText token_;
  Events events_;
  Backoff pace_{Duration(500), std::chrono::seconds(30)};
  bool has_hinted_ = false;
  Handle watching_;
  Handle tracking_;
};

/// The params of a progress notification, made safe to show.
interaction::Progress read_progress(json::Text params);

}  // namespace interlude::mcp
