#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ports/http.h"
#include "link/url.h"

namespace interlude::broker {

/// Where a stdio server listens for the end of its own sign-in. A browser on another machine cannot
/// get there, so the user pastes the address at which it stopped.
struct LoopbackRedirect {
  /// Nothing unless the link has a `redirect_uri` on loopback.
  static std::optional<LoopbackRedirect> of(const link::Url& link);

  uint16_t port() const { return address.port.value_or(address.scheme == "https" ? 443 : 80); }

  /// Makes the request that the browser could not. Fails at once, and sends nothing, unless
  /// `pasted` has this redirect's port, path and `state`.
  Result<Handle> deliver(Http& http, std::string_view pasted, Callback<void(Result<>)> done) const;

  link::Url address;
  /// Every value, so that a second one cannot ride along.
  std::vector<std::string> state;
};

}  // namespace interlude::broker
