#include "gateway/agent/agent_roots.h"

#include "broker/server/roots.h"
#include "link/url.h"

namespace interlude::gateway {

AgentRoots::AgentRoots(const Context& context)
    : context_(context), is_settled_(!context.broker.configuration().sources().wrapped) {
  if (!is_settled_) context.broker.roots().withhold();
}

void AgentRoots::set_agent(const Agent& agent) {
  if (is_settled_ || !agent.lists_roots) return;
  is_settled_ = true;
  broker::Roots& roots = context_.broker.roots();
  roots.await();
  asks_agent_ = !agent.is_stateless();
  if (asks_agent_) return;
  // Such an agent takes no request of ours. The folder that it started us in is one of its roots.
  const json::OwnedText root = json::object_of(
      {{"uri", json::quote(link::file_uri_of(context_.ports.host.working_directory()))}});
  roots.set(json::object_of({{"roots", json::list_of({root})}}));
}

void AgentRoots::on_notification(std::string_view notification) {
  if (!asks_agent_ || (notification != "notifications/initialized" &&
                       notification != "notifications/roots/list_changed")) {
    return;
  }
  asking_ = context_.peer.request("roots/list", "{}", [this](const rpc::Answer& answer) {
    const json::Text roots = json::member(answer.json, "roots");
    const bool is_list = !answer.is_error && json::is_array(roots);
    if (context_.broker.roots().set(json::object_of({{"roots", is_list ? roots : "[]"}}))) {
      context_.broker.announce_roots();
    }
  });
}

}  // namespace interlude::gateway
