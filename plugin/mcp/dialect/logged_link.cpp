#include "mcp/dialect/logged_link.h"

#include <utility>

namespace interlude::mcp {

std::optional<SignInLink> LoggedLinkReader::take_line(std::string_view line) {
  constexpr size_t furthest_apart = 4;
  if (++lines_since_partial_ > furthest_apart) partial_ = {};
  for (const std::string_view url : links_in(line)) {
    if (is_authorization_request(url)) return SignInLink{.url = std::string(url)};
    if (url.find("device") == url.npos) continue;
    partial_.url = url;
    lines_since_partial_ = 0;
  }
  if (const std::string_view code = device_code_in(line); !code.empty()) {
    partial_.device_code = code;
    lines_since_partial_ = 0;
  }
  if (partial_.url.empty() || partial_.device_code.empty()) return std::nullopt;
  return std::exchange(partial_, {});
}

}  // namespace interlude::mcp
