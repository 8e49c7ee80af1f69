#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/handle.h"
#include "core/path.h"
#include "core/ports/clock.h"
#include "core/result.h"
#include "core/text/shared_text.h"
#include "core/text/strings.h"

namespace interlude {

using Headers = std::vector<std::pair<std::string, std::string>>;

/// The values of every header of that name, joined by commas.
inline std::optional<std::string> find_header(const Headers& headers, std::string_view name) {
  std::optional<std::string> found;
  for (const auto& [key, value] : headers) {
    if (equal_ignoring_case(key, name)) found = found ? concat(*found, ", ", value) : value;
  }
  return found;
}

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  Headers headers;
  SharedText body;
  /// Certificates to trust, in place of the system's. Optional.
  Path ca_file;
  /// For the whole exchange; zero for none.
  Duration timeout{};
  /// Asked about the numeric address of each direct connection, new or reused, before anything is
  /// sent on it. Optional.
  Callback<bool(std::string_view address)> may_connect;
  /// For a page of our own, which no proxy needs to see.
  bool bypasses_proxy = false;
  /// For a last word: destroying the exchange only silences it, and we wait for it before we exit.
  bool outlives_exchange = false;
  /// The body holds a token or a secret, or asks for one.
  bool has_credentials = false;
};

struct HttpHead {
  int status = 0;
  Headers headers;
  /// What Retry-After asks for, in either of its forms.
  std::optional<Duration> retry_after;
};

class HttpExchange {
 public:
  /// Destroying it aborts the exchange.
  virtual ~HttpExchange() = default;
  virtual void set_paused(bool paused) = 0;
};

/// Sends each request once: it follows no redirect, and repeats nothing on a dead connection.
class Http {
 public:
  struct Events {
    Callback<void(const HttpHead&)> head;
    Callback<void(std::string_view)> body;
    /// Once. A failure is `outcome_unknown` if the request may have been sent, `blocked` if
    /// may_connect said no, `limit` if too much is under way, and else `unavailable`. Its message
    /// is a clause that gives the cause and the remedy: "the connection to example.com:443 was
    /// refused; check that ...".
    Callback<void(Result<>)> ended;
  };

  virtual ~Http() = default;
  [[nodiscard]] virtual std::unique_ptr<HttpExchange> send(HttpRequest request, Events events) = 0;

  /// The library's name and version, or why HTTP cannot work on this machine.
  virtual Result<SafeText> describe() = 0;
};

}  // namespace interlude
