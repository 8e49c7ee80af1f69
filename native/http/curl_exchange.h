#pragma once

#include <array>
#include <memory>
#include <optional>

#include "core/backoff.h"
#include "core/ports/http.h"
#include "native/http/curl_multi.h"
#include "native/http/proxy.h"
#include "native/http/trust_roots.h"

namespace interlude::native {

/// One request on libcurl. What libcurl reports is noted, and told a turn later, since the caller
/// may then do what libcurl forbids in its callbacks.
class CurlExchange final : public HttpExchange {
 public:
  CurlExchange(Loop& loop, const Curl& curl, CurlMulti& multi, link::Url url, HttpRequest request,
               Http::Events events);

  void start(const TrustRoots& roots);
  void set_paused(bool paused) override;

 private:
  template <typename Value>
  void set(CURLoption option, Value value) {
    curl_.easy_set(transfer_.get(), option, value);
  }
  void set_message();
  void set_connection();
  void set_callbacks();
  void run();

  curl_socket_t open_socket(const curl_sockaddr& address);
  bool may_use(std::string_view address);
  bool may_send(std::string_view address, int local_port);
  bool take_header(std::string_view line);
  size_t take_body(std::string_view bytes);
  void finish(CURLcode code);

  void tell_soon();
  void tell();

  Loop& loop_;
  const Curl& curl_;
  CurlMulti& multi_;
  link::Url url_;
  HttpRequest request_;
  Http::Events events_;
  std::optional<Proxy> proxy_;

  Duration began_ = loop_.now();
  /// While no descriptor is to be had.
  Backoff retry_delays_{Duration(50), std::chrono::seconds(1)};
  bool socket_denied_ = false;
  bool connected_anew_ = false;
  bool connection_was_dead_ = false;
  bool sent_ = false;
  bool address_refused_ = false;
  size_t head_bytes_ = 0;
  bool head_complete_ = false;
  bool paused_ = false;
  bool transfer_paused_ = false;

  // Not yet told.
  std::optional<HttpHead> head_;
  std::string body_;
  std::optional<Result<>> outcome_;

  std::array<char, CURL_ERROR_SIZE> error_text_{};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> header_list_;
  std::unique_ptr<CURL, void (*)(CURL*)> transfer_;
  Handle running_;
  Handle telling_;
  Lifetime lifetime_;
};

}  // namespace interlude::native
