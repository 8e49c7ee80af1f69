#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/handle.h"
#include "core/path.h"
#include "core/ports/http.h"
#include "core/ports/stream.h"
#include "core/result.h"

namespace interlude {

struct PageRequest {
  std::string method;
  std::string target;  ///< The path and query.
  Headers headers;
  std::string body;
};

struct PageResponse {
  int status = 200;
  std::string html;
};

/// Serves plain pages to the user's browser, on loopback only. A page can run no script and load
/// nothing, and is neither cached nor named in a referrer.
class Pages {
 public:
  struct Site {
    uint16_t port = 0;
    /// A response that was already given is still delivered after this is dropped.
    Handle listening;
  };

  virtual ~Pages() = default;
  /// Port 0 takes any free one.
  virtual Result<Site> serve(uint16_t port, Callback<PageResponse(const PageRequest&)> respond) = 0;
};

/// Unix sockets between processes of one user. Both ends check the other's user.
class LocalSockets {
 public:
  virtual ~LocalSockets() = default;

  /// Dropping the handle removes the socket.
  virtual Result<Handle> listen(const Path& path,
                                Callback<void(std::unique_ptr<Stream>)> accepted) = 0;
  /// Fails as `withdrawn` when the socket is stale: it exists, and nobody listens.
  virtual Result<std::unique_ptr<Stream>> connect(const Path& path) = 0;
};

}  // namespace interlude
