#include "terminal/outcome.h"

#include "core/text/text.h"
#include "mcp/result_parts.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {
namespace {

ExitStatus status_for(Reason reason) {
  switch (reason) {
    case Reason::invalid: return ExitStatus::usage;
    case Reason::unavailable:
    case Reason::limit: return ExitStatus::unavailable;
    case Reason::declined:
    case Reason::blocked:
    case Reason::withdrawn:
    case Reason::expired:
    case Reason::too_many_rounds:
    case Reason::untrusted: return ExitStatus::not_approved;
    case Reason::timeout:
    case Reason::outcome_unknown: return ExitStatus::outcome_unknown;
  }
  return ExitStatus::failed;
}

Outcome server_error(const rpc::Answer& answer, std::string_view server, bool as_json) {
  return {.status = ExitStatus::failed,
          .output = as_json ? json::object_of({{"error", answer.json}}).as_line() : "",
          .complaint = concat(quoted_name(server), " answered with error ", answer.error_code(),
                              ": ", safe_text(answer.error_message()))};
}

}  // namespace

Outcome failure(const Error& error, bool as_json) {
  return {.status = status_for(error.reason),
          .output = as_json ? json::object_of({{"error", rpc::error_object(error)}}).as_line() : "",
          .complaint = error.message};
}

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
