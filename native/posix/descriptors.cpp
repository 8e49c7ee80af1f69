#include "native/platform/descriptors.h"

#include <cstring>
#include <memory>

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/limits.h"

namespace interlude::native {

SafeText describe_error(int status) {
  return std::strerror(-status);
}

size_t descriptor_limit() {
  return static_cast<size_t>(sysconf(_SC_OPEN_MAX));
}

int open_stream_socket(int family) {
  const int opened = socket(family, SOCK_STREAM, 0);
  if (opened >= 0) {
    fcntl(opened, F_SETFD, FD_CLOEXEC);
    fcntl(opened, F_SETFL, O_NONBLOCK);
  }
  return opened;
}

bool has_input(int socket) {
  pollfd input{.fd = socket, .events = POLLIN};
  return poll(&input, 1, 0) == 1;
}

Handle widen_pipe(int pipe) {
  constexpr int bytes = limits::mebibyte;
  setsockopt(pipe, SOL_SOCKET, SO_SNDBUF, &bytes, sizeof bytes);
#ifdef F_SETPIPE_SZ
  // Linux gives a user 64 MiB of pipes, and past that tiny ones to all their programs.
  static int left = 8;
  if (left > 0 && fcntl(pipe, F_SETPIPE_SZ, bytes) > 0) {
    --left;
    return Handle([] { ++left; });
  }
#endif
  return {};
}

// A block this large is mapped afresh each time, and faulting in its small pages would take longer
// than sending it.
void use_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t size) {
#ifdef MADV_HUGEPAGE
  constexpr size_t huge_page = 2 * limits::mebibyte;
  if (size >= 16 * limits::mebibyte && std::align(huge_page, huge_page, start, size)) {
    madvise(start, size - size % huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace interlude::native
