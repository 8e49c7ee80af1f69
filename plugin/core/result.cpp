#include "core/result.h"

namespace interlude {

const char* name_of(Reason reason) {
  switch (reason) {
    case Reason::declined: return "declined";
    case Reason::blocked: return "blocked";
    case Reason::withdrawn: return "withdrawn";
    case Reason::expired: return "expired";
    case Reason::too_many_rounds: return "too_many_rounds";
    case Reason::timeout: return "timeout";
    case Reason::outcome_unknown: return "outcome_unknown";
    case Reason::unavailable: return "unavailable";
    case Reason::untrusted: return "untrusted";
    case Reason::limit: return "limit";
    case Reason::invalid: return "invalid";
  }
  return "";
}

}  // namespace interlude
