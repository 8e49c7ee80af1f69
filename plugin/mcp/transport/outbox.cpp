#include "mcp/transport/outbox.h"

#include <functional>
#include <utility>

#include "core/limits.h"

namespace interlude::mcp {

void Outbox::post(HttpRequest request, Callback<void()> tried) {
  // Room to cancel every call at once, and to answer as many requests.
  constexpr size_t most_queued = 2 * limits::calls_in_flight;
  if (queued_.size() >= most_queued || queued_bytes_ > limits::message_bytes) return;
  queued_bytes_ += request.body.size();
  request.timeout = std::chrono::seconds(30);
  Post& post = queued_.emplace_back();
  post.request = std::move(request);
  post.tried = std::move(tried);
  send_queued();
}

void Outbox::send_queued() {
  constexpr size_t most_under_way = 256;
  while (!queued_.empty() && under_way_.size() < most_under_way) {
    const auto post = queued_.begin();
    under_way_.splice(under_way_.end(), queued_, post);
    queued_bytes_ -= post->request.body.size();
    send(post);
  }
}

void Outbox::send(Posts::iterator post) {
  ++post->tries;
  post->call.emplace(clock_, target_, post->request,
                     HttpCall::Events{.ended = std::bind_front(&Outbox::review, this, post)});
}

void Outbox::review(Posts::iterator post, const HttpCall::Ending& ending) {
  constexpr int most_tries = 10;
  const auto tried = std::exchange(post->tried, {});
  const int status = ending.failure ? ending.failure->http_status : 202;
  if ((status == 0 || status == 429 || status > 501) && post->tries < most_tries) {
    post->waiting = clock_.after(post->pace.next(), [this, post] { send(post); });
  } else {
    under_way_.erase(post);
    send_queued();
  }
  if (tried) tried();
}

HttpRequest post_of(std::string url, const rpc::Outgoing& message, Headers headers) {
  headers.emplace_back("Content-Type", "application/json");
  headers.emplace_back("Accept", "application/json, text/event-stream");
  return {.method = "POST",
          .url = std::move(url),
          .headers = std::move(headers),
          .body = message.text()};
}

}  // namespace interlude::mcp
