#include "native/platform/local_sockets.h"

#include <aclapi.h>

#include "core/text/encoding.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/desktop/system_host.h"
#include "native/files/system_files.h"
#include "native/loop/pipe_stream.h"
#include "native/windows/win32.h"

namespace interlude::native {
namespace {

// Named pipes are in no folder. So a socket's path is a private file that holds the name of one,
// which is random, so that nobody else can take it first.
constexpr const char* pipe_prefix = R"(\\.\pipe\interlude-)";

HANDLE handle_of_stream(const UvStream& stream) {
  return stream.get()->pipe.handle;
}

bool is_our_user(BOOL(WINAPI* get_peer)(HANDLE, ULONG*), HANDLE pipe) {
  ULONG number = 0;
  if (!get_peer(pipe, &number)) return false;
  const Owned peer(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, number));
  return peer && user_of(peer.get()) == user_of(GetCurrentProcess());
}

Descriptor open_named_pipe(const std::wstring& name) {
  // Whoever listens may learn who we are, but not act as us.
  constexpr DWORD flags = FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
  for (int tries = 1;; ++tries) {
    Descriptor pipe = descriptor_of(own(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0,
                                                    nullptr, OPEN_EXISTING, flags, nullptr)));
    if (pipe.get() != UV_EBUSY || tries == 5) return pipe;
    WaitNamedPipeW(name.c_str(), 200);
  }
}

}  // namespace

Result<Handle> SystemSockets::listen(const Path& path,
                                     Callback<void(std::unique_ptr<Stream>)> accepted) {
  SystemFiles files(loop_);
  const auto other = connect(path);
  if (files.status(path) && (other || other.error().reason != Reason::withdrawn)) {
    return system_failure("listen on", path, UV_EADDRINUSE);
  }
  const std::string name = concat(pipe_prefix, hex(SystemHost().random_bytes(16)));
  UvStream pipe = stream_on(loop_, {});
  // This many may connect before our loop next turns.
  uv_pipe_pending_instances(&pipe.get()->pipe, 32);
  int status = uv_pipe_bind(&pipe.get()->pipe, name.c_str());
  if (status == 0) {
    status = uv_translate_sys_error(
        SetSecurityInfo(handle_of_stream(pipe), SE_KERNEL_OBJECT, DACL_SECURITY_INFORMATION,
                        nullptr, nullptr, access_list_of(user_only_security().get()), nullptr));
  }
  if (status != 0) return system_failure("listen on", path, status);

  Result<Handle> accepting = accept_connections(
      loop_, std::move(pipe), path, [this, accepted = std::move(accepted)](UvStream connection) {
        if (!is_our_user(GetNamedPipeClientProcessId, handle_of_stream(connection))) return;
        accepted(std::make_unique<PipeStream>(loop_, std::move(connection)));
      });
  if (!accepting) return accepting.error();
  if (const Result<> written = files.write(path, name); !written) return written.error();
  Handle file([path] { const FileCall removing(uv_fs_unlink, path.c_str()); });
  return Handle::owning(std::pair(std::move(*accepting), std::move(file)));
}

Result<std::unique_ptr<Stream>> SystemSockets::connect(const Path& path) {
  const auto name = SystemFiles(loop_).read(path);
  if (!name) return name.error();
  if (!*name || !(*name)->starts_with(pipe_prefix))
    return system_failure("connect to", path, UV_ENOENT);

  Descriptor pipe = open_named_pipe(to_utf16(**name));
  if (!pipe) {
    Error error = system_failure("connect to", path, pipe.get());
    if (pipe.get() == UV_ENOENT) error.reason = Reason::withdrawn;
    return error;
  }
  if (!is_our_user(GetNamedPipeServerProcessId, handle_of(pipe.get()))) {
    return Error{Reason::blocked,
                 concat("cannot use ", safe_text(path), ": another user listens on it")};
  }
  return std::make_unique<PipeStream>(loop_, stream_on(loop_, std::move(pipe)));
}

}  // namespace interlude::native
