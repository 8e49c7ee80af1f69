#pragma once

#include <cstddef>
#include <map>

namespace interlude::native {

/// How many descriptors this process may have open.
size_t descriptor_limit();
/// Whether too few are left to look up a name, connect and read certificates.
bool lacks_descriptors();

/// Opens libcurl's sockets, so that we can look at one before it is used again. libcurl 7.88 takes
/// the last words of a TLS server that has hung up for a sign of life.
class CurlSockets {
 public:
  /// libcurl closes it.
  int open(int family);

  /// Whether the idle connection from that port has input, which can only be its end.
  bool has_hung_up(int local_port);

 private:
  /// By descriptor; zero until it is looked up. An entry may be of a socket that has been closed.
  std::map<int, int> ports_;
};

}  // namespace interlude::native
