#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "auth_server.h"
#include "config/configuration.h"
#include "http_endpoint.h"
#include "stdio_endpoint.h"

namespace interlude::simulation {

/// The one or two servers of a run, the network that leads to them, and the files that name them.
class Servers {
 public:
  explicit Servers(Context& context);

  static config::Sources sources();
  const std::string& any_name() { return context_.random.among(services_).name(); }

  /// The person finishes at a link. For a sign-in, gives the address that the browser goes to next.
  std::optional<std::string> visit(const std::string& url);
  /// Its server reports completion on a stream that it has not let the client open.
  bool cannot_announce(const std::string& url) const;
  void make_trouble();
  /// The person saves a config file with an entry changed, taken out or put back.
  void edit_config();
  /// Puts every entry back, with time limits that nobody here comes near.
  void restore();

 private:
  struct Entry {
    std::string name;
    Endpoint* endpoint = nullptr;
    bool is_in_workspace = false;
    bool is_removed = false;
    unsigned edition = 0;
  };

  void add(const std::string& name, bool may_be_guarded);
  Endpoint& add_endpoint(Service& service, bool may_be_guarded);
  void route(testing::FakeExchange& exchange);
  void write_config();

  Context& context_;
  AuthServer auth_server_;
  std::deque<Service> services_;
  std::map<std::string, StdioEndpoint> programs_;
  std::deque<HttpEndpoint> sites_;
  std::vector<Entry> entries_;
  std::string settings_;
};

}  // namespace interlude::simulation
