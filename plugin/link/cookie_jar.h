#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ports/http.h"

namespace interlude::link {

/// The cookies of one origin, by which load balancers keep a session on its node. They stay in
/// memory, and `Domain` is not heeded, so they reach no other host.
class CookieJar {
 public:
  /// `path` is that of the request.
  void take(const Headers& response, std::string_view path, WallTime now);
  /// A cookie that `request` already names keeps its value.
  void add_to(Headers& request, std::string_view path, WallTime now) const;

 private:
  struct Cookie {
    std::string name;
    std::string value;
    std::string path;
    WallTime expiry = WallTime::max();
  };

  static std::optional<Cookie> read(std::string_view header, std::string_view path, WallTime now);

  /// Oldest first.
  std::vector<Cookie> cookies_;
};

}  // namespace interlude::link
