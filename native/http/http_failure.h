#pragma once

#include <optional>
#include <string>

#include "native/http/curl_library.h"
#include "native/http/proxy.h"

namespace interlude::native {

/// What is known of a transfer that failed.
struct HttpFailure {
  CURLcode code = CURLE_OK;
  /// In libcurl's words.
  std::string detail;
  /// As one of libuv's codes.
  int system_error = 0;
  /// The proxy's answer to CONNECT, if it gave one.
  long tunnel_status = 0;
  bool sent = false;

  link::Url url;
  std::optional<Proxy> proxy;
  std::string ca_file;
};

/// The cause and the remedy, as Http::Events::ended gives them.
Error explain(const HttpFailure& failure);

}  // namespace interlude::native
