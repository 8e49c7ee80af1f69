#pragma once

#include "core/result.h"
#include "core/text/strings.h"

/// The two commonest errors, from the parts of their message.
namespace interlude {

Error unavailable(const IsSafe auto&... parts) {
  return {Reason::unavailable, concat(parts...)};
}

Error invalid(const IsSafe auto&... parts) {
  return {Reason::invalid, concat(parts...)};
}

}  // namespace interlude
