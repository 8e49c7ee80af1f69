#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/ports/http.h"
#include "support/fake_clock.h"

namespace interlude::testing {

/// The server's side of one request. What it is told arrives in order, when the clock settles.
class FakeExchange : public std::enable_shared_from_this<FakeExchange> {
 public:
  FakeExchange(FakeClock& clock, HttpRequest sent, Http::Events events)
      : request(std::move(sent)), clock_(clock), events_(std::move(events)) {}

  /// A whole response.
  void respond(int status, Headers headers = {}, std::string body = {}) {
    head(status, std::move(headers));
    if (!body.empty()) send(std::move(body));
    finish();
  }
  void respond_json(std::string body, int status = 200) {
    respond(status, {{"Content-Type", "application/json"}}, std::move(body));
  }

  /// A response in parts: `head`, any number of `send`, then `finish` or `fail`.
  void head(int status, Headers headers = {}) {
    HttpHead head{status, std::move(headers)};
    if (const auto seconds =
            parse_unsigned(find_header(head.headers, "Retry-After").value_or(""))) {
      head.retry_after = std::chrono::seconds(*seconds);
    }
    enqueue(std::move(head));
  }
  void send(std::string bytes) { enqueue(std::move(bytes)); }
  void finish() { end({}); }
  void fail(Reason reason = Reason::outcome_unknown, SafeText why = "the connection broke") {
    end(Error{reason, std::move(why)});
  }

  std::optional<std::string> header(std::string_view name) const {
    return find_header(request.headers, name);
  }
  /// Neither side has ended it.
  bool open() const { return !finished_ && !aborted_; }
  /// The code under test dropped it before it had heard the end.
  bool aborted() const { return aborted_; }
  bool paused() const { return paused_; }

  const HttpRequest request;
  /// Optional: hears of the abort.
  Callback<void()> on_aborted;

 private:
  friend class FakeHttp;
  using Part = std::variant<HttpHead, std::string, Result<>>;

  class Client final : public HttpExchange {
   public:
    explicit Client(std::shared_ptr<FakeExchange> exchange) : exchange_(std::move(exchange)) {}
    ~Client() override { exchange_->drop(); }
    void set_paused(bool paused) override {
      exchange_->paused_ = paused;
      if (!paused) exchange_->schedule_delivery();
    }

   private:
    std::shared_ptr<FakeExchange> exchange_;
  };

  void end(Result<> outcome) {
    enqueue(std::move(outcome));
    finished_ = true;
    timeout_.reset();
  }

  void enqueue(Part part) {
    if (!open()) return;
    parts_.push_back(std::move(part));
    schedule_delivery();
  }

  void schedule_delivery() {
    if (parts_.empty() || delivery_) return;
    delivery_ = clock_.after({}, [this] { deliver_next(); });
  }

  void deliver_next() {
    const auto self = shared_from_this();
    delivery_.reset();
    if (paused_) return;
    const Part part = std::move(parts_.front());
    parts_.pop_front();
    schedule_delivery();
    if (const auto* head = std::get_if<HttpHead>(&part)) {
      if (events_.head) events_.head(*head);
    } else if (const auto* bytes = std::get_if<std::string>(&part)) {
      if (events_.body) events_.body(*bytes);
    } else {
      heard_end_ = true;
      std::exchange(events_, {}).ended(std::get<Result<>>(part));
    }
  }

  void drop() {
    aborted_ = !heard_end_;
    parts_.clear();
    delivery_.reset();
    timeout_.reset();
    events_ = {};
    if (aborted_ && on_aborted) clock_.post(std::exchange(on_aborted, {}));
  }

  FakeClock& clock_;
  Http::Events events_;
  std::deque<Part> parts_;
  Handle delivery_;
  Handle timeout_;
  bool paused_ = false;
  bool finished_ = false;
  bool heard_end_ = false;
  bool aborted_ = false;
};

/// Answer requests in `handler`, or look at `exchanges` after the clock has settled.
class FakeHttp final : public Http {
 public:
  using Exchange = std::shared_ptr<FakeExchange>;

  explicit FakeHttp(FakeClock& clock) : clock_(clock) {}

  std::unique_ptr<HttpExchange> send(HttpRequest request, Events events) override {
    auto exchange = std::make_shared<FakeExchange>(clock_, std::move(request), std::move(events));
    if (exchange->request.timeout != Duration{}) {
      exchange->timeout_ = clock_.after(exchange->request.timeout, [late = exchange.get()] {
        late->fail(Reason::outcome_unknown, "it did not answer in time");
      });
    }
    clock_.post([this, exchange] { connect(exchange); });
    return std::make_unique<FakeExchange::Client>(std::move(exchange));
  }

  Result<SafeText> describe() override { return description; }

  FakeExchange& last() const { return *exchanges.back(); }
  /// The exchanges that neither side has ended, oldest first.
  std::vector<Exchange> pending() const {
    std::vector<Exchange> open;
    std::copy_if(exchanges.begin(), exchanges.end(), std::back_inserter(open),
                 [](const Exchange& exchange) { return exchange->open(); });
    return open;
  }

  /// Every request that reached a server, oldest first.
  std::vector<Exchange> exchanges;
  /// Optional: hears each request as it reaches its server.
  Callback<void(const Exchange&)> handler;
  /// What `may_connect` is asked about, by host. A numeric host is its own address, localhost is
  /// loopback, and any other is `public_address`.
  std::map<std::string, std::string> addresses;
  /// While set, every request fails with this before it is sent.
  std::optional<Error> unreachable;
  Result<SafeText> description = "a fake HTTP library";

  static constexpr std::string_view public_address = "203.0.113.7";

 private:
  void connect(const Exchange& exchange) {
    if (!exchange->open()) return;
    const HttpRequest& request = exchange->request;
    if (unreachable) {
      exchange->end(*unreachable);
    } else if (request.may_connect && !request.may_connect(address_of(request.url))) {
      exchange->fail(Reason::blocked, "its address is not allowed");
    } else {
      exchanges.push_back(exchange);
      if (handler) handler(exchange);
    }
  }

  std::string address_of(std::string_view url) const {
    url.remove_prefix(url.find("//") + 2);
    if (url.starts_with('[')) return std::string(url.substr(1, url.find(']') - 1));
    std::string host(url.substr(0, url.find_first_of(":/?#")));
    if (const auto found = addresses.find(host); found != addresses.end()) return found->second;
    if (host == "localhost") return "127.0.0.1";
    if (host.find_first_not_of("0123456789.") == std::string::npos) return host;
    return std::string(public_address);
  }

  FakeClock& clock_;
};

}  // namespace interlude::testing
