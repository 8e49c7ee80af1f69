#include "native/loop/log.h"

#include <climits>

#include <poll.h>
#include <unistd.h>

#include "core/text/strings.h"

namespace interlude::native {
namespace {

// O_NONBLOCK would do too, but it would also change stderr for whoever shares it with us.
bool write_if_room(std::string_view line) {
  pollfd room{.fd = STDERR_FILENO, .events = POLLOUT};
  if (poll(&room, 1, 0) != 1 || room.revents != POLLOUT) return false;
  const std::string whole = concat(line.substr(0, PIPE_BUF - 1), '\n');
  return write(STDERR_FILENO, whole.data(), whole.size()) > 0;
}

}  // namespace

void log_line(std::string_view line) {
  static size_t dropped = 0;
  if (dropped != 0 && write_if_room(concat("interlude: ", dropped, " log lines were dropped"))) {
    dropped = 0;
  }
  if (!write_if_room(line)) ++dropped;
}

}  // namespace interlude::native
