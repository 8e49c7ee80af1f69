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
class LoopbackRedirect {
 public:
  /// Nothing unless the link has a `redirect_uri` on loopback.
  static std::optional<LoopbackRedirect> of(const link::Url& link);

  uint16_t port() const;

  /// Makes the request that the browser could not. Fails at once, and sends nothing, unless
  /// `pasted` has this redirect's port, path and `state`.
  Result<Handle> deliver(Http& http, std::string_view pasted, Callback<void(Result<>)> done) const;

 private:
  LoopbackRedirect(link::Url address, std::vector<std::string> state)
      : address_(std::move(address)), state_(std::move(state)) {}

  link::Url address_;
  /// Every value, so that a second one cannot ride along.
  std::vector<std::string> state_;
};

}  // namespace interlude::broker
