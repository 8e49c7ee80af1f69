#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "mcp/caught/sign_in_link.h"

/// The dialect of servers that print a sign-in link or a device code on stderr.
namespace interlude::mcp {

/// Reads one server's stderr. It keeps a little state, as a page and its code may be lines apart.
class LoggedLinkReader {
 public:
  /// The link that this line completes, if any. The line must be as the server printed it, with
  /// nothing hidden, and cut no shorter than `limits::link_bytes`: a link holds the client id that
  /// its entry's `env` gave.
  std::optional<SignInLink> take_line(std::string_view line);

 private:
  /// The last few lines that said anything, as plain text. Emptied when they give a link.
  std::deque<std::string> recent_;
};

}  // namespace interlude::mcp
