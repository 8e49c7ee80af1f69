#pragma once

#include "scenario.h"
#include "support/raw_json.h"

namespace interlude::testing {

inline const Headers event_stream{{"Content-Type", "text/event-stream"}};

inline std::string method_of(const FakeExchange& exchange) {
  const HttpRequest& request = exchange.request;
  return request.method == "POST" ? dig_string(request.body, "method") : request.method;
}

inline std::string answer_to(const FakeExchange& exchange, RawJson json, bool is_error = false) {
  return rpc::Outgoing::response(RawJson(dig(exchange.request.body, "id")), {is_error, json})
      .text();
}

/// A server that greets by itself, and leaves every other request to the test.
struct HttpScenario : Scenario {
  explicit HttpScenario(bool is_stateless = false)
      : Scenario({.entry = R"({"url":"https://mcp.example.com/mcp","headers":{"X-Key":"k"}})"}) {
    world.http.handler = [this, is_stateless](const FakeHttp::Exchange& exchange) {
      const std::string method = method_of(*exchange);
      if (method == "server/discover" && is_stateless) {
        exchange->respond_json(answer_to(*exchange, R"({"supportedVersions":["2026-07-28"]})"));
      } else if (method == "server/discover") {
        exchange->respond(400);
      } else if (method == "initialize") {
        exchange->respond(
            200,
            {{"Content-Type", "application/json"}, {"Mcp-Session-Id", concat("s", ++sessions)}},
            answer_to(*exchange, R"({"protocolVersion":"2025-11-25"})"));
      } else if (method.starts_with("notifications/")) {
        exchange->respond(202);
      } else if (method == "GET") {
        exchange->head(200, event_stream);
      }
    };
  }

  /// The newest request with this method, which is HTTP's for all but a POST.
  FakeExchange& last(std::string_view method) {
    pass({});
    const auto& all = world.http.exchanges;
    const auto found = std::find_if(all.rbegin(), all.rend(),
                                    [&](const auto& one) { return method_of(*one) == method; });
    if (found == all.rend()) throw std::runtime_error(concat("nobody sent ", method));
    return **found;
  }
  size_t sent(std::string_view method) {
    pass({});
    return std::ranges::count(world.http.exchanges, method,
                              [](auto& one) { return method_of(*one); });
  }
  void answer_call(RawJson json, bool is_error = false, int status = 200) {
    last("tools/call").respond_json(answer_to(last("tools/call"), json, is_error), status);
    pass({});
  }
  std::string parked_call() {
    std::string id = call();
    answer_call(urls_required({url_elicitation("e", link_to("a"))}), true);
    consent();
    return id;
  }

  int sessions = 0;
};

}  // namespace interlude::testing
