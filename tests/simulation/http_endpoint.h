#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "service.h"

namespace interlude::simulation {

/// A service on the web, where streams drop, sessions expire and gateways fail.
class HttpEndpoint final : public Endpoint {
 public:
  struct Options {
    std::string url;
    /// HTTP+SSE, and not Streamable HTTP.
    bool is_legacy = false;
    /// Sees each request first. False if it has turned it away. Optional.
    Callback<bool(testing::FakeExchange&)> admits;
  };

  HttpEndpoint(Context& context, Service& service, Options options);

  std::string entry() const override;
  void make_trouble() override;
  const std::string& url() const { return options_.url; }
  void receive(testing::FakeExchange& exchange);

 private:
  /// The messages for one request, or for none. Resuming gives it another exchange.
  struct Stream {
    size_t number = 0;
    /// The fake machine owns it.
    testing::FakeExchange* exchange = nullptr;
    Headers headers;
    bool has_begun = false;
  };
  struct Lease {
    std::shared_ptr<Session> session;
    Stream* standalone = nullptr;
    /// The status and JSON-RPC code of each 400 or 404 that a gateway gave in this live session.
    /// A ping that was turned away in the same way would be a client's whole proof that the session
    /// is gone and nothing ran, so none is.
    std::set<std::pair<int, int>> false_alarms;
  };

  void post(testing::FakeExchange& exchange);
  void get(testing::FakeExchange& exchange);
  bool turns_away(testing::FakeExchange& exchange);
  bool breaks(testing::FakeExchange& exchange);
  void break_down(testing::FakeExchange& exchange);
  std::string session_id_of(const testing::FakeExchange& exchange) const;
  std::string begin_session();

  Stream& add_stream(testing::FakeExchange* exchange);
  Line line_of(Stream& stream);
  void attach(Stream& stream, testing::FakeExchange& exchange);
  void write(Stream& stream, const std::string& message, bool is_last);

  Context& context_;
  Service& service_;
  Options options_;
  bool numbers_events_;
  std::deque<Stream> streams_;
  /// By session id. The empty id stands for no session.
  std::map<std::string, Lease> leases_;
};

}  // namespace interlude::simulation
