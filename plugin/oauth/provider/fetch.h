#pragma once

#include <span>
#include <string>

#include "core/json/json.h"
#include "core/ports/http.h"

/// One request to a provider, bounded in size and time. Here and in the files that use this, an
/// error's message is a clause, which the caller puts in a sentence that names the server.
namespace interlude::oauth {

struct Fetched {
  int status = 0;
  /// Null unless it was JSON, or a form with a token, a code or an error in it.
  json::Value body;
  /// The client authentication that the request used, if any.
  std::string authentication;

  bool succeeded() const { return status >= 200 && status < 300; }
  /// The trouble says nothing about the request, and may pass.
  bool is_outage() const { return status >= 500 || status == 408 || status == 429; }
  /// The OAuth `error`, or empty.
  std::string error_code() const;
  /// Whether the error's code or description has these lower-case words in it.
  bool mentions(std::string_view words) const;
  /// What the provider said against the request, safe to show and without any of `secrets`.
  SafeText complaint(std::span<const std::string> secrets = {}) const;
};

/// Fails as `blocked`, `limit` or `unavailable`.
Handle fetch(Http& http, HttpRequest request, const Callback<void(Result<Fetched>)>& done);

inline std::string text_at(const json::Value& parent, std::string_view key) {
  return json::string_at(parent, key).value_or("");
}
inline bool flag_at(const json::Value& parent, std::string_view key) {
  return json::at(parent, key) == true;
}
/// A member that counts seconds. Some providers send the number as a string.
std::optional<std::chrono::seconds> seconds_at(const json::Value& parent, std::string_view key);

/// An OAuth `error` and its description, safe to show: "invalid_scope (no such scope)".
SafeText describe_oauth_error(std::string_view code, std::string_view description);

}  // namespace interlude::oauth
