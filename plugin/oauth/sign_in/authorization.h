#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/ports/host.h"
#include "core/ports/listening.h"
#include "oauth/provider/discovery.h"

/// The browser's part of a sign-in: the link that it opens, and the redirect that it brings back.
namespace interlude::oauth {

std::string redirect_uri(uint16_t port);

/// The secrets of one visit to the provider. They live no longer than it does.
struct AuthorizationRequest {
  uint16_t port = 0;
  std::string state;
  /// For PKCE.
  std::string verifier;

  static AuthorizationRequest make(Host& host, uint16_t port);

  std::string link(const Provider& provider, const std::string& client_id,
                   const Scopes& scopes) const;

  /// The code in a redirect, or why the sign-in has failed. Nothing for an address that does not
  /// answer this request: anyone can send one, so it must change nothing.
  std::optional<Result<std::string>> read_redirect(const Provider& provider,
                                                   std::string_view address) const;
};

/// Whether the browser asks for the redirect URI, and not for an icon, say.
bool is_redirect(const PageRequest& request);

PageResponse plain_page(int status, std::string_view title, std::string_view text);

}  // namespace interlude::oauth
