#include <functional>
#include <map>
#include <utility>

#include "core/text/strings.h"
#include "link/url.h"
#include "mcp/transport/http_failure.h"
#include "mcp/transport/outbox.h"
#include "mcp/transport/session_check.h"

namespace interlude::mcp {
namespace {

/// One stream carries all that the server says, and names the endpoint that we post to. The
/// session lasts as long as that stream.
class SseTransport final : public Transport {
 public:
  SseTransport(Clock& clock, Target target, Events events)
      : clock_(clock),
        target_(std::move(target)),
        events_(std::move(events)),
        outbox_(clock, target_),
        stream_(clock, target_, {.url = url(), .headers = {{"Accept", "text/event-stream"}}},
                {.event = std::bind_front(&SseTransport::read, this),
                 .ended = std::bind_front(&SseTransport::end, this)}) {}

  Result<> request(const Request& request) override {
    posts_.try_emplace(
        request.id, clock_, target_, post_of(endpoint_, request.message, {}),
        HttpCall::Events{.ended = std::bind_front(&SseTransport::review, this, request.id)},
        request.method, request.sending);
    return {};
  }

  void send(const rpc::Outgoing& message) override {
    outbox_.post(post_of(endpoint_, message, {}));
  }

  bool abandon(uint64_t id) override {
    posts_.erase(id);
    checks_.erase(id);
    return false;
  }

  void begin_session(std::string_view, const Callback<void()>& ready) override {
    has_begun_ = true;
    outbox_.post(post_of(endpoint_, initialized(), {}), ready);
  }

  void set_paused(bool paused) override { stream_.set_paused(paused); }

 private:
  void read(std::string_view type, std::string_view data) {
    if (!endpoint_.empty()) {
      if (type == "message") events_.received(data);
      return;
    }
    if (type != "endpoint") return;

    const auto base = link::parse_url(url());
    const auto endpoint = base ? link::resolve_url(*base, trim(data)) : base;
    if (!endpoint || endpoint->origin() != base->origin()) {
      return events_.ended(
          {{Reason::blocked, concat(target_.subject,
                                    " names an endpoint on another origin, where its credentials "
                                    "may not go; set its url to that origin if you trust it.")}});
    }
    endpoint_ = endpoint->text;
    events_.opened();
  }

  void review(uint64_t id, const HttpCall::Ending& ending) {
    posts_.erase(id);
    // The answer comes on the stream, so the body of an accepted POST may be anything.
    if (!ending.failure || ending.status() / 100 == 2) return;
    if (!has_begun_ || !SessionCheck::is_needed_after(ending, true)) return conclude(id, ending);

    // A proxy may keep the stream open after the server behind it has restarted.
    const auto lost = [this, id](const Failure& failure) {
      checks_.erase(id);
      const auto transport = lifetime_.witness();
      events_.ended(lost_session_failure(target_));
      if (!transport.ended()) events_.failed(id, failure);
    };
    checks_.try_emplace(
        id, clock_, target_, endpoint_, Headers(), id, ending,
        SessionCheck::Events{lost, std::bind_front(&SseTransport::conclude, this, id)});
  }

  void conclude(uint64_t id, const HttpCall::Ending& ending) {
    checks_.erase(id);
    if (ending.is_answer()) {
      return events_.refused(id, ending.rpc_error());
    }
    events_.failed(id, *ending.failure);
  }

  void end(const HttpCall::Ending& ending) {
    if (endpoint_.empty())
      return events_.ended(ending.failure.value_or(unanswered_failure(target_)));

    const auto transport = lifetime_.witness();
    if (ending.failure && ending.failure->error.reason == Reason::limit) {
      events_.failed(std::nullopt, *ending.failure);
    }
    if (transport.ended()) return;
    events_.ended({.error = {Reason::outcome_unknown,
                             concat(target_.subject,
                                    " closed its event stream; it is reached anew on next use.")},
                   .cause = Cause::session_gone});
  }

  const std::string& url() const { return std::get<HttpAddress>(target_.address).url; }

  Clock& clock_;
  Target target_;
  Events events_;
  Outbox outbox_;
  std::string endpoint_;
  bool has_begun_ = false;
  std::map<uint64_t, HttpCall> posts_;
  std::map<uint64_t, SessionCheck> checks_;
  HttpCall stream_;
  Lifetime lifetime_;
};

}  // namespace

std::unique_ptr<Transport> open_sse(Ports ports, const Target& target, Transport::Events events) {
  return std::make_unique<SseTransport>(ports.clock, target, std::move(events));
}

}  // namespace interlude::mcp
