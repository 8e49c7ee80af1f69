#pragma once

#include <deque>
#include <list>
#include <optional>

#include "core/backoff.h"
#include "mcp/transport/http_call.h"

namespace interlude::mcp {

/// Posts notifications and responses. Nobody waits for those and a second copy does no harm, so
/// each is tried again across a dropped connection: it may be the user's yes.
class Outbox {
 public:
  /// `target` must outlive it.
  Outbox(Clock& clock, const Target& target) : clock_(clock), target_(target) {}

  /// `tried` runs after the first try, whatever came of it. Optional.
  void post(HttpRequest request, Callback<void()> tried = {});

 private:
  struct Queued {
    HttpRequest request;
    Callback<void()> tried;
  };
  struct Note {
    HttpRequest request;
    Callback<void()> tried;
    std::optional<HttpCall> call;
    Backoff pace{Duration(250), std::chrono::seconds(15)};
    int tries = 0;
    Handle waiting;
  };
  using Notes = std::list<Note>;

  void send_queued();
  void send(Notes::iterator note);
  void review(Notes::iterator note, const HttpCall::Ending& ending);

  Clock& clock_;
  const Target& target_;
  std::deque<Queued> queued_;
  size_t queued_bytes_ = 0;
  Notes notes_;
};

/// A POST of one message.
HttpRequest post_of(std::string url, const rpc::Outgoing& message, Headers headers);

}  // namespace interlude::mcp
