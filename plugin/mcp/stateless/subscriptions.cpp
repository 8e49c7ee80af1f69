#include "mcp/stateless/subscriptions.h"

#include <utility>

namespace interlude::mcp {

Subscriptions::Subscriptions(Clock& clock, Connection& connection, const StatelessSender& sender,
                             json::OwnedText capabilities)
    : clock_(clock),
      connection_(connection),
      sender_(sender),
      capabilities_(std::move(capabilities)) {}

void Subscriptions::watch(const std::set<json::OwnedText>& resources) {
  const auto if_announced = [this](std::string_view list) -> json::Text {
    return json::member(json::member(capabilities_, list), "listChanged") == "true" ? "true" : "";
  };
  const json::OwnedText filter = json::object_of({
      {"toolsListChanged", if_announced("tools")},
      {"promptsListChanged", if_announced("prompts")},
      {"resourcesListChanged", if_announced("resources")},
      {"resourceSubscriptions", resources.empty() ? "" : json::list_of(resources)},
  });
  if (std::exchange(filter_, filter) == filter) return;
  if (filter_ == "{}") return listening_.reset();
  listen();
}

void Subscriptions::resume() {
  if (needs_sign_in_ && filter_ != "{}") listen();
}

void Subscriptions::listen() {
  needs_sign_in_ = false;
  const auto ended = [this, began = clock_.now()](const Response& response) {
    const auto* answer = std::get_if<rpc::Answer>(&response);
    const auto* failure = std::get_if<Failure>(&response);
    const int status = failure ? failure->http_status : 0;
    const bool is_refused = answer ? answer->is_error : status / 100 == 4 && !failure->challenge;
    // One 401 may have crossed with a new token. After more, only a sign-in will help.
    const bool is_challenged = failure && failure->challenge;
    needs_sign_in_ = std::exchange(was_challenged_, is_challenged) && is_challenged;
    if (is_refused || needs_sign_in_) return;

    if (clock_.now() - began > std::chrono::seconds(10)) pace_.reset();
    listening_ = clock_.after(pace_.next(), [this] { listen(); });
  };
  listening_ = sender_.request(connection_, "subscriptions/listen",
                               json::object_of({{"notifications", filter_}}), ended);
}

}  // namespace interlude::mcp
