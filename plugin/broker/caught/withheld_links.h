#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "broker/server/profile.h"
#include "mcp/caught/sign_in_link.h"

namespace interlude::broker {

/// An authorization request or a device code, as opposed to a page that is only worth a look.
bool is_sign_in(const mcp::SignInLink& link);

/// Whether the link stands in that JSON text, however its punctuation is escaped there.
bool stands_in(json::Text text, const mcp::SignInLink& link);

/// The sign-in links that one server has lately brought. An agent's copy of whatever repeats one
/// goes without it.
class WithheldLinks {
 public:
  explicit WithheldLinks(const Profile& profile) : profile_(profile) {}

  void add(const mcp::SignInLink& link);
  /// Nothing if `text` holds none of them, and so can pass as it is.
  std::optional<json::OwnedText> agents_copy(json::Text text);

 private:
  struct Withheld {
    mcp::SignInLink link;
    Duration until;
  };

  const Profile& profile_;
  std::deque<Withheld> links_;
};

}  // namespace interlude::broker
