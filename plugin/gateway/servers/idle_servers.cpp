#include "gateway/servers/idle_servers.h"

#include <algorithm>

namespace interlude::gateway {

// A server goes on starting when the list that wanted it has been given up.
IdleServers::IdleServers(broker::Broker& broker)
    : broker_(broker), listening_(broker.on_change([this] {
        for (const auto& [server, use] : uses_) stop_when_idle(server);
      })) {}

void IdleServers::note_call(const std::string& server) {
  Use& use = uses_[server];
  use.was_called = true;
  use.stopping.reset();
}

Handle IdleServers::hold(const std::string& server, Purpose purpose) {
  Use& use = uses_[server];
  ++use.holds[purpose];
  use.stopping.reset();
  return Handle([this, &use, server, purpose] {
    if (--use.holds[purpose] == 0) use.holds.erase(purpose);
    stop_when_idle(server);
  });
}

bool IdleServers::is_in_background(const std::string& server) const {
  const auto found = uses_.find(server);
  if (found == uses_.end() || found->second.was_called) return false;
  const auto& holds = found->second.holds;
  return holds.contains(Purpose::background) && !holds.contains(Purpose::awaited);
}

bool IdleServers::is_asking(const std::string& server) const {
  return std::ranges::any_of(broker_.interactions().live(), [&](const auto* interaction) {
    return interaction->question.server == server;
  });
}

void IdleServers::stop_when_idle(const std::string& server) {
  Use& use = uses_[server];
  if (use.was_called || !use.holds.empty() || use.stopping || !broker_.info_of(server)) return;
  use.stopping =
      broker_.clock().after(broker_.configuration().settings().idle_time, [this, &use, server] {
        use.stopping.reset();
        is_asking(server) ? stop_when_idle(server) : broker_.stop(server);
      });
}

void IdleServers::tell(broker::Request request) {
  const uint64_t key = next_told_++;
  const auto forget = [this, key](const Result<rpc::Answer>&) { told_.extract(key); };
  told_[key] = broker_.request(std::move(request), {.done = forget});
}

}  // namespace interlude::gateway
