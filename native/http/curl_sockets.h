#pragma once

#include <map>

#include "native/platform/descriptors.h"

namespace interlude::native {

/// Whether too few are left to look up a name, connect and read certificates.
bool lacks_descriptors();

/// Opens libcurl's sockets, so that we can look at one before it is used again. libcurl 7.88 takes
/// the last words of a TLS server that has hung up for a sign of life.
class CurlSockets {
 public:
  /// libcurl closes it.
  uv_os_sock_t open(int family);

  /// Whether the idle connection from that port has input, which can only be its end.
  bool has_hung_up(int local_port);

 private:
  /// By descriptor; zero until it is looked up. An entry may be of a socket that has been closed.
  std::map<uv_os_sock_t, int> ports_;
};

}  // namespace interlude::native
