#include "native/platform/local_sockets.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/loop/pipe_stream.h"
#include "native/platform/descriptors.h"

namespace interlude::native {
namespace {

/// Calls bind or connect, and gives 0 or an error code. libuv's own would cut a long path short.
int attach(int (*call)(int, const sockaddr*, socklen_t), const Descriptor& socket, Path path) {
  if (!socket) return -errno;
  sockaddr_un address{.sun_family = AF_UNIX};
#ifdef __linux__
  // An address holds about a hundred bytes, but an open folder has a short name.
  Descriptor folder;
  if (path.size() >= sizeof address.sun_path) {
    folder = open_file(path.parent(), O_RDONLY | O_DIRECTORY);
    if (!folder) return folder.get();
    path = Path(concat("/proc/self/fd/", folder.get(), '/', path.name()));
  }
#endif
  if (path.size() >= sizeof address.sun_path) return UV_ENAMETOOLONG;
  path.str().copy(address.sun_path, path.size());
  return call(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 ? 0
                                                                                        : -errno;
}

bool peer_is_our_user(const UvStream& stream) {
  int socket = -1;
  uv_fileno(stream.base(), &socket);
#ifdef __linux__
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
#else
  uid_t user = 0;
  gid_t group = 0;
  return getpeereid(socket, &user, &group) == 0 && user == geteuid();
#endif
}

bool is_socket(const Path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISSOCK(status.st_mode);
}

}  // namespace

Result<Handle> SystemSockets::listen(const Path& path,
                                     Callback<void(std::unique_ptr<Stream>)> accepted) {
  if (const auto other = connect(path); !other && other.error().reason == Reason::withdrawn) {
    unlink(path.c_str());
  }
  Descriptor socket(open_stream_socket(AF_UNIX));
  if (const int number = attach(::bind, socket, path)) {
    return system_failure("listen on", path, number);
  }
  Handle file([path] { unlink(path.c_str()); });

  Result<Handle> accepting =
      accept_connections(loop_, stream_on(loop_, std::move(socket)), path,
                         [this, accepted = std::move(accepted)](UvStream connection) {
                           if (!peer_is_our_user(connection)) return;
                           accepted(std::make_unique<PipeStream>(loop_, std::move(connection)));
                         });
  if (!accepting) return accepting.error();
  chmod(path.c_str(), 0600);
  return Handle::owning(std::pair(std::move(*accepting), std::move(file)));
}

Result<std::unique_ptr<Stream>> SystemSockets::connect(const Path& path) {
  Descriptor socket(open_stream_socket(AF_UNIX));
  if (const int number = attach(::connect, socket, path)) {
    Error error = system_failure("connect to", path, number);
    if (number == UV_ECONNREFUSED && is_socket(path)) error.reason = Reason::withdrawn;
    return error;
  }
  UvStream stream = stream_on(loop_, std::move(socket));
  if (!peer_is_our_user(stream)) {
    return Error{Reason::blocked,
                 concat("cannot use ", safe_text(path), ": another user listens on it")};
  }
  return std::make_unique<PipeStream>(loop_, std::move(stream));
}

}  // namespace interlude::native
