#pragma once

#include <map>
#include <memory>

#include "core/ports/files.h"
#include "core/ports/http.h"
#include "link/url.h"
#include "native/http/curl_quota.h"
#include "native/loop/loop.h"

namespace interlude::native {

class CurlMulti;
class TrustRoots;

/// The Http port. libcurl is loaded for the first request.
class CurlHttp final : public Http {
 public:
  CurlHttp(Loop& loop, Files& files);
  ~CurlHttp() override;

  std::unique_ptr<HttpExchange> send(HttpRequest request, Events events) override;
  Result<SafeText> describe() override;

  /// Whether a request that outlives its exchange is still under way.
  bool has_last_words() const { return !last_words_.empty(); }

 private:
  class QueuedExchange;

  std::unique_ptr<HttpExchange> start(HttpRequest request, Events events);
  std::unique_ptr<HttpExchange> connect(link::Url url, HttpRequest request, Events events);
  std::unique_ptr<HttpExchange> start_last_word(HttpRequest request, Events events);

  Loop& loop_;
  Files& files_;
  CurlQuota quota_;
  std::unique_ptr<TrustRoots> roots_;
  std::unique_ptr<CurlMulti> multi_;
  std::map<uint64_t, std::unique_ptr<HttpExchange>> last_words_;
  uint64_t next_number_ = 0;
};

}  // namespace interlude::native
