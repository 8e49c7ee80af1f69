#include "gateway/notifications/logging.h"

#include <algorithm>

namespace interlude::gateway {

void Logging::set_level(Call& call, json::Text params) {
  const auto level = mcp::LogLevel::named(json::member(params, "level"));
  if (!level) return call.end(mcp::LogLevel::unknown());
  level_ = level;
  told_.clear();
  for (const config::Entry& entry : context_.broker.configuration().entries()) {
    if (context_.serves(entry.name) && context_.broker.status(entry).info) {
      tell(entry.name, *level, call.caller());
    }
  }
  call.end_with("{}");
}

void Logging::prepare(const std::string& server, const Call& call) {
  const auto level = call.agent().is_stateless() ? call.log_level() : level_;
  if (level) tell(server, *level, call.caller());
}

void Logging::relay(const std::string& server, json::Text params) {
  const auto level = mcp::LogLevel::named(json::member(params, "level"));
  if (!level || !is_wanted(server, *level)) return;
  context_.peer.notify("notifications/message", params);
}

void Logging::tell(const std::string& server, mcp::LogLevel level, const SafeText& caller) {
  const auto told = told_.find(server);
  if (told != told_.end() && told->second <= level) return;
  if (!context_.broker.configuration().find(server)) return;
  told_.insert_or_assign(server, level);

  const auto* const info = context_.broker.info_of(server);
  const bool is_declared = !info || !json::member(info->capabilities, "logging").empty();
  if (!is_declared && !context_.only_server) return;
  context_.servers.tell({server, "logging/setLevel",
                         json::object_of({{"level", json::quote(level.name())}}), caller});
}

bool Logging::is_wanted(const std::string& server, mcp::LogLevel level) {
  if (hears_all_) return !level_ || *level_ <= level;
  if (!told_.contains(server)) return false;

  // A stateless agent hears a server only during a request that asked for its logs.
  return std::ranges::any_of(calls_.all(), [&](const Call& call) {
    return call.server() == server && !call.is_suspended() && call.log_level() &&
           *call.log_level() <= level;
  });
}

}  // namespace interlude::gateway
