#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/path.h"
#include "core/ports/http.h"
#include "core/ports/processes.h"

/// How to reach a server, with every variable filled in: config/ makes it, and mcp/ and oauth/
/// use it. It can hold secrets, so it is never shown or logged.
namespace interlude {

/// Set for each stdio server, so that `interlude mcp` knows when it has been started as one.
inline constexpr const char* server_mark = "INTERLUDE_SERVER";

struct OAuthSettings {
  enum class Grant { automatic, authorization_code, device_code, client_credentials };

  std::string client_id;
  std::string client_secret;
  /// The URL of a client ID metadata document.
  std::string client_metadata_url;
  std::vector<std::string> scopes;
  /// Zero for any free port.
  uint16_t redirect_port = 0;
  /// On loopback. One without a port is given the port that is listened on. Optional.
  std::string redirect_uri;
  /// Added to the sign-in link.
  std::vector<std::pair<std::string, std::string>> authorization_params;
  /// Where the provider's metadata is, if discovery cannot find it.
  std::string provider_metadata_url;
  /// Whether requests name the server as their `resource` (RFC 8707).
  bool names_resource = true;
  Grant grant = Grant::automatic;

  bool operator==(const OAuthSettings&) const = default;
};

struct HttpAddress {
  std::string url;
  /// The entry says `sse`, so that transport is tried first.
  bool prefers_sse = false;
  Headers headers;
  Path ca_file;
  OAuthSettings oauth;
  /// The user's answers that serve as keys in the URL or a header, by the id of their input.
  std::map<std::string, std::string> keys;

  bool operator==(const HttpAddress&) const = default;
};

using ServerAddress = std::variant<Command, HttpAddress>;

}  // namespace interlude
