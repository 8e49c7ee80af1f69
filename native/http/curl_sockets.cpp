#include "native/http/curl_sockets.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "native/posix/descriptor.h"

namespace interlude::native {
namespace {

int local_port_of(int socket) {
  // The port is in the same place for IPv4.
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  if (getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size) != 0) return -1;
  return ntohs(address.sin6_port);
}

}  // namespace

size_t descriptor_limit() {
  return static_cast<size_t>(sysconf(_SC_OPEN_MAX));
}

bool lacks_descriptors() {
  const Result<Pipe> first = open_pipe();
  return !first || !open_pipe();
}

int CurlSockets::open(int family) {
  Descriptor socket = open_stream_socket(family);
  if (socket) ports_[socket.get()] = 0;
  return socket.release();
}

bool CurlSockets::has_hung_up(int local_port) {
  for (auto& [socket, port] : ports_) {
    if (port == 0 || port == local_port) port = local_port_of(socket);
    pollfd input{.fd = socket, .events = POLLIN};
    if (port == local_port && poll(&input, 1, 0) == 1) return true;
  }
  return false;
}

}  // namespace interlude::native
