#include "broker/records/call_record.h"

namespace interlude::broker {
namespace {

const char* outcome_name(const Result<rpc::Answer>* ending) {
  if (!ending) return "cancelled";
  if (!*ending) return name_of(ending->error().reason);
  return (*ending)->has_failed() ? "error" : "ok";
}

}  // namespace

void CallRecord::keep(const Profile& profile, const Request& request,
                      const Result<rpc::Answer>* ending) {
  const std::string& method = request.method;
  const bool is_named = method == "tools/call" || method == "prompts/get";
  if (!is_named && method != "resources/read" && domain.empty()) return;
  Services& services = profile.services;
  if (!services.keeps_history()) return;

  services.history.add({.time = profile.clock().wall_time(),
                        .caller = services.client.name,
                        .method = method == "tools/call" ? "tools/call"
                                  : method.empty()       ? "initialize"
                                                         : safe_text(method),
                        .outcome = outcome_name(ending),
                        .duration = profile.clock().now() - started,
                        .domain = std::move(domain)},
                       request.server,
                       is_named ? json::string_member(request.params, "name").value_or("") : "");
}

}  // namespace interlude::broker
