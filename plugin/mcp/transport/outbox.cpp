#include "mcp/transport/outbox.h"

#include <utility>

#include "core/limits.h"

namespace interlude::mcp {

void Outbox::post(HttpRequest request, Callback<void()> tried) {
  // Room to cancel every call at once, and to answer as many requests.
  constexpr size_t most_queued = 2 * limits::calls_in_flight;
  if (queued_.size() >= most_queued || queued_bytes_ > limits::message_bytes) return;
  queued_bytes_ += request.body.size();
  request.timeout = std::chrono::seconds(30);
  queued_.push_back({std::move(request), std::move(tried)});
  send_queued();
}

void Outbox::send_queued() {
  constexpr size_t most_under_way = 256;
  while (!queued_.empty() && notes_.size() < most_under_way) {
    const auto note = notes_.emplace(notes_.end());
    note->request = std::move(queued_.front().request);
    note->tried = std::move(queued_.front().tried);
    queued_.pop_front();
    queued_bytes_ -= note->request.body.size();
    send(note);
  }
}

void Outbox::send(Notes::iterator note) {
  ++note->tries;
  note->call.emplace(
      clock_, target_, note->request,
      HttpCall::Events{
          .event = [](std::string_view, std::string_view) {},
          .ended = [this, note](const HttpCall::Ending& ending) { review(note, ending); }});
}

void Outbox::review(Notes::iterator note, const HttpCall::Ending& ending) {
  constexpr int most_tries = 10;
  const auto tried = std::exchange(note->tried, {});
  const int status = ending.failure ? ending.failure->http_status : 202;
  if ((status == 0 || status == 429 || status > 501) && note->tries < most_tries) {
    note->waiting = clock_.after(note->pace.next(), [this, note] { send(note); });
  } else {
    notes_.erase(note);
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
