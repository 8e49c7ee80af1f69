#include "terminal/screen/tool_result.h"

#include "core/text/strings.h"
#include "core/text/text.h"
#include "mcp/result_parts.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {
namespace {

Outcome server_error(const rpc::Answer& answer, std::string_view server, bool as_json) {
  return {.status = ExitStatus::failed,
          .output = as_json ? json::object_of({{"error", answer.json}}).as_line() : "",
          .complaint = concat(quoted_name(server), " answered with error ", answer.error_code(),
                              ": ", safe_text(answer.error_message()))};
}

}  // namespace

std::string result_text(json::Text result) {
  std::string out;
  for (const mcp::ResultPart& part : mcp::parts_of(result)) {
    out += printable(part.text);
    if (!part.text.ends_with('\n')) out += '\n';
  }
  return out;
}

Outcome outcome_of(const Result<rpc::Answer>& answer, std::string_view server, bool as_json) {
  if (!answer) return failure(answer.error(), as_json);
  if (answer->is_error) return server_error(*answer, server, as_json);

  Outcome outcome{.output = as_json ? concat(answer->json, '\n') : result_text(answer->json)};
  if (answer->has_failed()) {
    outcome.status = ExitStatus::failed;
    outcome.complaint = "The tool reported an error.";
  }
  return outcome;
}

}  // namespace interlude::terminal
