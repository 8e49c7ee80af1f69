#include "terminal/outcome.h"

#include "core/json/json_text.h"
#include "rpc/message.h"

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

}  // namespace

Outcome failure(const Error& error, bool as_json) {
  return {.status = status_for(error.reason),
          .output = as_json ? json::object_of({{"error", rpc::error_object(error)}}).as_line() : "",
          .complaint = error.message};
}

}  // namespace interlude::terminal
