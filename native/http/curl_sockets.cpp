#include "native/http/curl_sockets.h"

#include "native/files/descriptor.h"

namespace interlude::native {
namespace {

int local_port_of(uv_os_sock_t socket) {
  // The port is in the same place for IPv4.
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  if (getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size) != 0) return -1;
  return ntohs(address.sin6_port);
}

}  // namespace

bool lacks_descriptors() {
  const Result<Pipe> first = open_pipe();
  return !first || !open_pipe();
}

uv_os_sock_t CurlSockets::open(int family) {
  const uv_os_sock_t socket = open_stream_socket(family);
  ports_[socket] = 0;
  return socket;
}

bool CurlSockets::has_hung_up(int local_port) {
  for (auto& [socket, port] : ports_) {
    if (port == 0 || port == local_port) port = local_port_of(socket);
    if (port == local_port && has_input(socket)) return true;
  }
  return false;
}

}  // namespace interlude::native
