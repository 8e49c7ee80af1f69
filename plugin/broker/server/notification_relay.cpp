#include "broker/server/notification_relay.h"

#include "core/text/strings.h"

namespace interlude::broker {
namespace {

constexpr std::string_view log_method = "notifications/message";
/// Each change makes its hearer fetch the list, so a burst becomes its first and its last.
constexpr RateLimiter::Rate list_change_rate{.count = 1, .period = Duration(100)};

bool is_list_change(std::string_view method) {
  return method == "notifications/tools/list_changed" ||
         method == "notifications/prompts/list_changed" ||
         method == "notifications/resources/list_changed";
}

/// What a newer notification must share with an older one to stand in for it.
json::Text topic_of(std::string_view method, json::Text params) {
  if (is_list_change(method)) return {};
  if (method == log_method) return json::member(params, "level");
  const json::Text uri = json::member(params, "uri");
  return uri.empty() ? json::member(params, "taskId") : uri;
}

}  // namespace

void NotificationRelay::pass(std::string_view method, json::Text params) {
  const auto send = [this](std::string_view subject, std::string_view params) {
    profile_.services.notifications.notify(
        profile_.entry.name, subject.substr(0, subject.rfind('\0')), json::Text::unchecked(params));
  };
  const auto rate = is_list_change(method) ? list_change_rate : RateLimiter::Rate();
  const std::string name(is_list_change(method) || method == log_method ? method : "");
  RateLimiter& limiter = limiters_.try_emplace(name, profile_.clock(), rate, send).first->second;
  // JSON text has no NUL, so the last one ends the method.
  limiter.pass(concat(method, '\0', topic_of(method, params)), params);
}

}  // namespace interlude::broker
