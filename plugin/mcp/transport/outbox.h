#pragma once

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
  struct Post {
    HttpRequest request;
    Callback<void()> tried;
    std::optional<HttpCall> call;
    Backoff pace{Duration(250), std::chrono::seconds(15)};
    int tries = 0;
    Handle waiting;
  };
  using Posts = std::list<Post>;

  void send_queued();
  void send(Posts::iterator post);
  void review(Posts::iterator post, const HttpCall::Ending& ending);

  Clock& clock_;
  const Target& target_;
  Posts queued_;
  size_t queued_bytes_ = 0;
  Posts under_way_;
};

/// A POST of one message.
HttpRequest post_of(std::string url, const rpc::Outgoing& message, Headers headers);

}  // namespace interlude::mcp
