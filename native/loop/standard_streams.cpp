#include "native/loop/standard_streams.h"

#include <fcntl.h>
#include <unistd.h>

namespace interlude::native {

StandardStreams::Original::Original(int number)
    : descriptor(fcntl(number, F_DUPFD_CLOEXEC, 0)), flags(fcntl(number, F_GETFL)) {}

Descriptor StandardStreams::Original::open_for_loop(int access) const {
  // The shell shares a terminal's mode with us, and SIGKILL would give us no time to restore it.
  if (const char* terminal = ttyname(descriptor.get())) {
    if (Descriptor own(open(terminal, access | O_NOCTTY | O_CLOEXEC)); own) return own;
  }
  return Descriptor(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, 0));
}

StandardStreams::StandardStreams(Loop& loop)
    : input_(STDIN_FILENO),
      output_(STDOUT_FILENO),
      stream_(loop, input_.open_for_loop(O_RDONLY), output_.open_for_loop(O_WRONLY)) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

StandardStreams::~StandardStreams() {
  fcntl(input_.descriptor.get(), F_SETFL, input_.flags);
  fcntl(output_.descriptor.get(), F_SETFL, output_.flags);
  dup2(output_.descriptor.get(), STDOUT_FILENO);
}

}  // namespace interlude::native
