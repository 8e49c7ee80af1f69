#include "broker/records/call_record.h"

namespace interlude::broker {
namespace {

// A label in the history is not worth a second pass over a large result. There the member stands
// before or after the content, so near one end.
bool is_tool_error(json::Text result) {
  constexpr size_t end_bytes = 4096;
  if (result.size() <= 16 * end_bytes) return json::member(result, "isError") == "true";
  const std::string_view tail = result.str().substr(result.size() - end_bytes);
  const size_t last = tail.rfind(R"("isError")");
  return json::member(json::unvalidated(result.str().substr(0, end_bytes)), "isError") == "true" ||
         (last != tail.npos &&
          json::member(json::unvalidated(concat('{', tail.substr(last))), "isError") == "true");
}

const char* outcome_name(const Result<rpc::Answer>* ending) {
  if (!ending) return "cancelled";
  if (!*ending) return name_of(ending->error().reason);
  const rpc::Answer& answer = **ending;
  return answer.is_error || is_tool_error(answer.json) ? "error" : "ok";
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
