#include "native/loop/acceptor.h"

#include <memory>

#include <fcntl.h>
#include <sys/socket.h>

namespace interlude::native {
namespace {

struct Acceptor {
  void wait() { uv_poll_start(poll.get(), UV_READABLE, Forward<&Acceptor::accept_one>::call); }

  void accept_one(int /*status*/, int /*events*/) {
    Descriptor connection(accept(socket.get(), nullptr, nullptr));
    if (connection) {
      fcntl(connection.get(), F_SETFD, FD_CLOEXEC);
      accepted(std::move(connection));
    } else if (errno == EMFILE || errno == ENFILE) {
      // The connection stays ready, and would wake us without end.
      uv_poll_stop(poll.get());
      resting = loop.after(std::chrono::seconds(1), [this] { wait(); });
    }
  }

  Loop& loop;
  Descriptor socket;
  Callback<void(Descriptor)> accepted;
  UvHandle<uv_poll_t> poll;
  Handle resting;
};

}  // namespace

Result<Handle> accept_connections(Loop& loop, Descriptor bound,
                                  Callback<void(Descriptor)> accepted) {
  if (listen(bound.get(), SOMAXCONN) != 0) return system_failure("listen on", "a socket");
  auto acceptor = std::make_unique<Acceptor>(Acceptor{loop, std::move(bound), std::move(accepted)});
  acceptor->poll = {acceptor.get(), uv_poll_init, loop.raw(), acceptor->socket.get()};
  if (!acceptor->poll) return system_failure("wait on", "a socket");
  acceptor->wait();
  return Handle::owning(std::move(acceptor));
}

}  // namespace interlude::native
