#include "native/loop/log.h"

#include "core/text/strings.h"
#include "native/platform/this_process.h"

namespace interlude::native {

void log_line(std::string_view line) {
  static size_t dropped = 0;
  if (dropped != 0 &&
      write_to_stderr_if_room(concat("interlude: ", dropped, " log lines were dropped"))) {
    dropped = 0;
  }
  if (!write_to_stderr_if_room(line)) ++dropped;
}

}  // namespace interlude::native
