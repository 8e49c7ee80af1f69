#pragma once

#include <curl/curl.h>

#include "core/result.h"
#include "native/platform/shared_library.h"

namespace interlude::native {

/// The functions of libcurl that we call.
struct Curl {
  SharedLibrary library{"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"};
  INTERLUDE_IMPORT(global_init, curl_global_init);
  INTERLUDE_IMPORT(version_info, curl_version_info);
  INTERLUDE_IMPORT(parse_date, curl_getdate);
  INTERLUDE_IMPORT(list_append, curl_slist_append);
  INTERLUDE_IMPORT(list_free, curl_slist_free_all);
  INTERLUDE_IMPORT(easy_init, curl_easy_init);
  INTERLUDE_IMPORT(easy_cleanup, curl_easy_cleanup);
  INTERLUDE_IMPORT(easy_set, curl_easy_setopt);
  INTERLUDE_IMPORT(easy_get, curl_easy_getinfo);
  INTERLUDE_IMPORT(easy_pause, curl_easy_pause);
  INTERLUDE_IMPORT(easy_explain, curl_easy_strerror);
  INTERLUDE_IMPORT(multi_init, curl_multi_init);
  INTERLUDE_IMPORT(multi_cleanup, curl_multi_cleanup);
  INTERLUDE_IMPORT(multi_set, curl_multi_setopt);
  INTERLUDE_IMPORT(multi_add, curl_multi_add_handle);
  INTERLUDE_IMPORT(multi_remove, curl_multi_remove_handle);
  INTERLUDE_IMPORT(multi_act, curl_multi_socket_action);
  INTERLUDE_IMPORT(multi_read, curl_multi_info_read);

  bool is_at_least(unsigned major, unsigned minor) const {
    return version_info(CURLVERSION_NOW)->version_num >= CURL_VERSION_BITS(major, minor, 0);
  }
  /// Before 7.80 it cannot be kept from sending a request twice on connections that it reuses.
  bool asks_before_sending() const { return is_at_least(7, 80); }
};

/// Loads and initialises it, once. Fails if it is missing or too old.
Result<const Curl*> load_curl();

}  // namespace interlude::native
