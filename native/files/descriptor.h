#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include <uv.h>

#include "core/path.h"
#include "core/result.h"

namespace interlude::native {

/// One blocking call of libuv's on the file system, and what it gave.
struct FileCall : uv_fs_t {
  template <typename Call, typename... Arguments>
  explicit FileCall(Call call, Arguments... arguments)
      : uv_fs_t{}, status(call(nullptr, this, arguments..., nullptr)) {}
  FileCall(const FileCall&) = delete;
  FileCall& operator=(const FileCall&) = delete;
  ~FileCall() { uv_fs_req_cleanup(this); }

  explicit operator bool() const { return status >= 0; }
  int status;
};

/// Owns a file descriptor, or holds the error code that came in place of one.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    const Descriptor previous(std::exchange(number_, other.release()));
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) const FileCall closing(uv_fs_close, number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

// What these open is closed on exec.
Result<Pipe> open_pipe(int reader_flags = 0, int writer_flags = 0);
Descriptor open_file(const Path& path, int flags);

/// A count of bytes, or an error code.
int read_from(int descriptor, std::span<char> bytes);

/// Where the symbolic link at `path` points, whether or not anything is there.
std::optional<Path> link_target(const Path& path);
/// Past this many, links are taken to form a loop.
inline constexpr int most_links = 16;

/// "cannot <verb> <object>: <what the system says>", for one of libuv's error codes.
Error system_failure(const SafeText& verb, std::string_view object, int status);

}  // namespace interlude::native
