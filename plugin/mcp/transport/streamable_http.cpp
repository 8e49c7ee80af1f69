#include <functional>
#include <map>
#include <utility>

#include "mcp/revision.h"
#include "mcp/transport/http_failure.h"
#include "mcp/transport/outbox.h"
#include "mcp/transport/session_check.h"

namespace interlude::mcp {
namespace {

/// Streamable HTTP: a POST for each message and, in a session, one stream that stands alone.
class StreamableHttp final : public Transport {
 public:
  StreamableHttp(Clock& clock, Target target, Events events)
      : clock_(clock),
        target_(std::move(target)),
        events_(std::move(events)),
        outbox_(clock, target_),
        starting_(clock.after({}, events_.opened)) {}

  ~StreamableHttp() override {
    if (session_id_.empty() || expired_) return;
    const HttpRequest end_of_session{.method = "DELETE",
                                     .url = url(),
                                     .headers = session_headers(),
                                     .timeout = std::chrono::seconds(1),
                                     .outlives_exchange = true};
    Remote& remote = *target_.remote;
    (void)remote.http().send(
        authorized(end_of_session, target_, remote.token().value_or("")),
        {[](const HttpHead&) {}, [](std::string_view) {}, [](const Result<>&) {}});
  }

  Result<> request(const Request& request) override {
    Flow& flow = flows_[request.id];
    const Headers& stateless_headers = request.sending.stateless_headers;
    flow.is_stateless = !stateless_headers.empty();
    HttpRequest post =
        post_of(url(), request.message, flow.is_stateless ? stateless_headers : session_headers());
    post.outlives_exchange = request.sending.outlives_exit;
    call(request.id, std::move(post), request.method, request.sending);
    return {};
  }

  void send(const rpc::Outgoing& message) override {
    if (!expired_) outbox_.post(post_of(url(), message, session_headers()));
  }

  // Reading the response to its end keeps the connection for the next request.
  void settle(uint64_t id) override {
    const auto flow = flows_.find(id);
    if (flow == flows_.end()) return;
    flow->second.answered = true;
    flow->second.timer = clock_.after(std::chrono::seconds(1), [this, id] { flows_.erase(id); });
  }

  bool abandon(uint64_t id) override {
    const auto flow = flows_.extract(id);
    return flow && flow.mapped().is_stateless;
  }

  void begin_session(std::string_view revision, const Callback<void()>& ready) override {
    revision_ = revision;
    ready_ = ready;
    outbox_.post(post_of(url(), initialized(), session_headers()), [this] {
      // Servers drop what they would send on the stream before it is open, so calls wait for it:
      // briefly, as some send its head only with the first event.
      starting_ = clock_.after(Duration(250), [this] { become_ready(); });
      listen(standalone);
    });
  }

  void set_paused(bool paused) override {
    paused_ = paused;
    for (auto& [id, flow] : flows_) {
      if (flow.call) flow.call->set_paused(paused);
      if (flow.check) flow.check->set_paused(paused);
    }
  }

 private:
  /// The messages for one request, or those for none, across reconnections.
  struct Flow {
    std::optional<HttpCall> call;
    std::optional<SessionCheck> check;
    bool is_stateless = false;
    bool answered = false;
    bool has_streamed = false;
    std::string last_event_id;
    std::optional<Duration> retry;
    Backoff pace{Duration(250), std::chrono::seconds(15)};
    Duration connected_at{};
    int failures = 0;
    Handle timer;
  };
  static constexpr uint64_t standalone = 0;

  void call(uint64_t id, HttpRequest request, std::string_view method = {},
            const Sending& sending = {}) {
    Flow& flow = flows_[id];
    flow.connected_at = clock_.now();
    flow.call.emplace(
        clock_, target_, std::move(request),
        HttpCall::Events{.accepted = std::bind_front(&StreamableHttp::accept, this, id),
                         .event = std::bind_front(&StreamableHttp::read, this, id),
                         .ended = std::bind_front(&StreamableHttp::review, this, id)},
        method, sending);
    flow.call->set_paused(paused_);
  }

  void listen(uint64_t id) {
    Headers headers = session_headers();
    headers.emplace_back("Accept", "text/event-stream");
    const std::string& last_event_id = flows_[id].last_event_id;
    if (!last_event_id.empty()) headers.emplace_back("Last-Event-ID", last_event_id);
    call(id, {.url = url(), .headers = std::move(headers)});
  }

  void accept(uint64_t id, const HttpHead& head) {
    const Flow& flow = flows_[id];
    if (revision_.empty() && !flow.is_stateless) {
      session_id_ = find_header(head.headers, "Mcp-Session-Id").value_or("");
    }
    if (id != standalone) {
      if (std::exchange(needs_sign_in_, false) && !expired_) listen(standalone);
      return;
    }
    if (ready_) return become_ready();
    if (flow.has_streamed && flow.last_event_id.empty()) events_.interrupted();
  }

  void read(uint64_t id, std::string_view type, std::string_view data) {
    if (type == "endpoint" && revision_.empty()) {
      // An HTTP+SSE server that opens its stream for any method.
      flows_.erase(id);
      return events_.failed(id, status_failure(target_, {.status = 405}, "", ""));
    }
    if (type != "message") return;
    const auto error = id == standalone ? std::nullopt : SessionCheck::error_within_success(data);
    if (!error || flows_[id].answered || flows_[id].has_streamed) return events_.received(data);
    // On a request's own response, an error that names no request is that one's.
    const json::Text named = rpc::id_in_head(data);
    named.empty() || named == json::number(id) ? review(id, *error) : events_.received(data);
  }

  void become_ready() {
    starting_.reset();
    if (const auto ready = std::exchange(ready_, {})) ready();
  }

  void review(uint64_t id, const HttpCall::Ending& ending) {
    const Flow& flow = flows_[id];
    // Before the standalone stream has ever opened, a 404 only means that there is no such route.
    // A request that has streamed has run, whatever became of its session.
    const bool may_be_lost = !flow.is_stateless && !revision_.empty() && !flow.answered &&
                             flow.has_streamed == (id == standalone);
    const bool is_passing_fault = id == standalone && ending.status() == 500;
    const bool is_doubtful = may_be_lost && !is_passing_fault &&
                             SessionCheck::is_needed_after(ending, !session_id_.empty());
    is_doubtful ? check_session(id, ending) : conclude(id, ending);
  }

  void check_session(uint64_t id, HttpCall::Ending ending) {
    // No tool has had a say in how the standalone stream was turned away.
    if (id == standalone) ending.body.clear();
    const auto lost = [this, id](const Failure& failure) {
      flows_.erase(id);
      flows_.erase(standalone);
      const auto transport = lifetime_.witness();
      if (!std::exchange(expired_, true)) events_.ended(lost_session_failure(target_));
      if (!transport.ended() && id != standalone) events_.failed(id, failure);
    };
    const auto alive = [this, id](const HttpCall::Ending& doubted) {
      flows_[id].check.reset();
      conclude(id, doubted);
    };
    Flow& flow = flows_[id];
    flow.call.reset();
    flow.check.emplace(clock_, target_, url(), session_headers(), ++session_checks_,
                       std::move(ending), SessionCheck::Events{lost, alive});
    flow.check->set_paused(paused_);
  }

  void conclude(uint64_t id, const HttpCall::Ending& ending) {
    Flow& flow = flows_[id];
    if (flow.answered) return (void)flows_.erase(id);

    const bool was_resuming = flow.has_streamed;
    remember(flow, ending);
    if (id == standalone) return review_standalone(flow, ending);
    // The answer is to come on the standalone stream.
    if (ending.is_deferred && flows_.contains(standalone)) return (void)flows_.erase(id);

    constexpr int most_failures = 10;
    const bool resumable = !flow.is_stateless && !flow.last_event_id.empty();
    if (resumable && may_be_temporary(ending) && flow.failures < most_failures)
      return reconnect(id);

    const bool lacks_headers =
        flow.is_stateless && ending.status() == 400 && ending.error_code() == code::header_mismatch;
    flows_.erase(id);
    Failure failure = ending.failure.value_or(unanswered_failure(target_));
    if (was_resuming && failure.error.reason != Reason::limit) {
      failure = {{Reason::outcome_unknown, failure.error.message}, Cause::broke_off};
    } else if (lacks_headers) {
      failure.cause = Cause::header_mismatch;
      failure.rpc_error = ending.rpc_error();
    } else if (ending.is_answer()) {
      return events_.refused(id, ending.rpc_error());
    }
    events_.failed(id, failure);
  }

  void review_standalone(const Flow& flow, const HttpCall::Ending& ending) {
    const int status = flow.has_streamed ? ending.status() : 0;
    const bool is_taken = status == 409;
    // From a stream that has worked, these do not mean that the server offers none.
    const bool is_passing_fault = status == 408 || status == 500;
    const bool overflowed = ending.failure && ending.failure->error.reason == Reason::limit;
    // A server that cannot replay what was missed may still tell what comes next.
    const bool cannot_resume =
        !flow.last_event_id.empty() && !may_be_temporary(ending) && !is_taken;
    if (cannot_resume) flows_[standalone].last_event_id.clear();
    // One 401 may have crossed with a new token. After more, only a sign-in will help.
    needs_sign_in_ = ending.failure && ending.failure->challenge && flow.failures > 1;
    if (needs_sign_in_) {
      flows_[standalone].call.reset();
    } else if (may_be_temporary(ending) || is_taken || is_passing_fault || overflowed ||
               cannot_resume) {
      reconnect(standalone);
    } else {
      flows_.erase(standalone);
    }
    become_ready();
  }

  void remember(Flow& flow, const HttpCall::Ending& ending) const {
    constexpr Duration steady = std::chrono::seconds(1);
    const bool advanced = ending.last_event_id && *ending.last_event_id != flow.last_event_id;
    if (advanced || (ending.streamed && clock_.now() - flow.connected_at > steady)) {
      flow.pace.reset();
    }
    flow.failures = ending.streamed ? 0 : flow.failures + 1;
    flow.has_streamed |= ending.streamed;
    if (ending.last_event_id) flow.last_event_id = *ending.last_event_id;
    if (ending.retry) flow.retry = ending.retry;
  }

  void reconnect(uint64_t id) {
    Flow& flow = flows_[id];
    const Duration pace = flow.pace.next();
    const Duration asked = std::max(flow.retry.value_or(pace), Duration(10));
    flow.call.reset();
    flow.timer = clock_.after(flow.failures == 0 ? asked : std::max(asked, pace),
                              [this, id] { listen(id); });
  }

  /// Whether connecting again could go better.
  static bool may_be_temporary(const HttpCall::Ending& ending) {
    if (!ending.failure) return ending.streamed;
    const Reason reason = ending.failure->error.reason;
    const int status = ending.status();
    if (reason == Reason::limit || reason == Reason::blocked) return false;
    return status == 0 || status == 401 || status == 429 || status > 501;
  }

  Headers session_headers() const {
    Headers headers;
    if (!session_id_.empty()) headers.emplace_back("Mcp-Session-Id", session_id_);
    if (!revision_.empty()) headers.emplace_back("MCP-Protocol-Version", revision_);
    return headers;
  }

  const std::string& url() const { return std::get<HttpAddress>(target_.address).url; }

  Clock& clock_;
  Target target_;
  Events events_;
  Outbox outbox_;
  Handle starting_;
  Callback<void()> ready_;
  std::string session_id_;
  std::string revision_;
  uint64_t session_checks_ = 0;
  bool expired_ = false;
  /// The standalone stream waits for some request to be let in.
  bool needs_sign_in_ = false;
  bool paused_ = false;
  std::map<uint64_t, Flow> flows_;
  Lifetime lifetime_;
};

}  // namespace

std::unique_ptr<Transport> open_http(Ports ports, const Target& target, Transport::Events events) {
  return std::make_unique<StreamableHttp>(ports.clock, target, std::move(events));
}

}  // namespace interlude::mcp
