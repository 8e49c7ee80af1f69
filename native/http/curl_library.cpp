#include "native/http/curl_library.h"

#include "core/text/strings.h"

namespace interlude::native {
namespace {

Result<const Curl*> load_curl_now() {
  static const Curl curl;
  if (!curl.library.complete()) {
    return Error{Reason::unavailable,
                 "libcurl could not be loaded; install it (libcurl4) to reach HTTP servers"};
  }
  if (!curl.is_at_least(7, 61)) {
    return Error{Reason::unavailable,
                 concat("libcurl ", curl.version_info(CURLVERSION_NOW)->version,
                        " is too old; install 7.61 or later to reach HTTP "
                        "servers")};
  }
  if (const CURLcode code = curl.global_init(CURL_GLOBAL_DEFAULT); code != CURLE_OK) {
    return Error{Reason::unavailable, concat("libcurl did not start: ", curl.easy_explain(code))};
  }
  return &curl;
}

}  // namespace

Result<const Curl*> load_curl() {
  static const Result<const Curl*> loaded = load_curl_now();
  return loaded;
}

}  // namespace interlude::native
