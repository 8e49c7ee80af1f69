#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/ports/host.h"
#include "core/ports/listening.h"
#include "core/server_address.h"
#include "link/url.h"
#include "oauth/provider/provider.h"

/// The browser's part of a sign-in: the link that it opens, and the redirect that it brings back.
namespace interlude::oauth {

/// The redirect URI for a listener on `port`. `written` is the entry's, or empty.
std::string redirect_uri(const std::string& written, uint16_t port);

/// What the browser has brought back.
struct Redirect {
  /// Or why the sign-in has failed.
  Result<std::string> code;
  /// The OAuth `error`, if any. Not fit to show.
  std::string error;
};

/// The secrets of one visit to the provider. They live no longer than it does.
struct AuthorizationRequest {
  std::string redirect_uri;
  std::string state;
  /// For PKCE.
  std::string verifier;

  static AuthorizationRequest make(Host& host, std::string redirect_uri);

  /// `asked` holds the client and what it asks for. Of two parameters of one name, the first
  /// counts.
  std::string link(const Provider& provider, const link::QueryPairs& asked) const;
  link::QueryPairs pkce_challenge() const;

  /// Whether the browser asks for the redirect URI, and not for an icon, say.
  bool is_redirect(const PageRequest& request) const;
  /// Nothing for an address that does not answer this request: anyone can send one, so it must
  /// change nothing.
  std::optional<Redirect> read_redirect(const Provider& provider, std::string_view address) const;
};

PageResponse plain_page(int status, std::string_view title, std::string_view text);

}  // namespace interlude::oauth
