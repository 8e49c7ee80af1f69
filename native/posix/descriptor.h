#pragma once

#include <cerrno>
#include <string>
#include <string_view>
#include <utility>

#include "core/result.h"

namespace interlude::native {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    const Descriptor previous(std::exchange(number_, other.release()));
    return *this;
  }
  ~Descriptor();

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

// What these make is closed on exec.
Result<Pipe> open_pipe();
Descriptor open_stream_socket(int family);

void set_nonblocking(const Descriptor& descriptor);

/// "cannot <verb> <object>: <what the system says>".
Error system_failure(const SafeText& verb, std::string_view object, int number = errno);

}  // namespace interlude::native
