#include "native/posix/descriptor.h"

#include <array>
#include <cstring>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>
#include <uv.h>

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::native {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Result<Pipe> open_pipe() {
  std::array<uv_file, 2> ends{};
  if (const int status = uv_pipe(ends.data(), 0, 0); status != 0) {
    return system_failure("open", "a pipe", -status);
  }
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor open_stream_socket(int family) {
  Descriptor opened(socket(family, SOCK_STREAM, 0));
  if (opened) {
    fcntl(opened.get(), F_SETFD, FD_CLOEXEC);
    set_nonblocking(opened);
  }
  return opened;
}

void set_nonblocking(const Descriptor& descriptor) {
  fcntl(descriptor.get(), F_SETFL, fcntl(descriptor.get(), F_GETFL) | O_NONBLOCK);
}

Error system_failure(const SafeText& verb, std::string_view object, int number) {
  return {Reason::unavailable,
          concat("cannot ", verb, " ", safe_text(object), ": ", std::strerror(number))};
}

}  // namespace interlude::native
