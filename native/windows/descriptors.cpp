#include "native/platform/descriptors.h"

namespace interlude::native {

SafeText describe_error(int status) {
  return uv_strerror(status);
}

// The C runtime's, for files and pipes. Sockets have none.
size_t descriptor_limit() {
  return 2048;
}

SOCKET open_stream_socket(int family) {
  return WSASocketW(family, SOCK_STREAM, 0, nullptr, 0,
                    WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
}

bool has_input(SOCKET socket) {
  WSAPOLLFD input{.fd = socket, .events = POLLRDNORM};
  return WSAPoll(&input, 1, 0) == 1;
}

// A pipe's buffer is fixed when it is made, and large pages need a privilege that users lack.
Handle widen_pipe(HANDLE /*pipe*/) {
  return {};
}

void use_huge_pages(void* /*start*/, size_t /*size*/) {}

}  // namespace interlude::native
