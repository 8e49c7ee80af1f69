#pragma once

#include <map>

#include "native/http/curl_library.h"
#include "native/http/curl_sockets.h"
#include "native/loop/loop.h"

namespace interlude::native {

/// Node and uvicorn close an idle connection after five seconds. A request that crossed that close
/// would end with its outcome unknown, so an older connection is not used again.
inline constexpr long idle_connection_seconds = 3;

/// Drives libcurl's transfers from the loop, and holds the connections that they share.
class CurlMulti {
 public:
  CurlMulti(Loop& loop, const Curl& curl);
  ~CurlMulti();

  /// Runs the transfer until the handle is dropped.
  Handle run(CURL* transfer, Callback<void(CURLcode)> finished);
  CurlSockets& sockets() { return sockets_; }

 private:
  struct Watch {
    void wait();
    void ready(int status, int events);

    CurlMulti& multi;
    curl_socket_t number;
    int wanted = 0;
    UvHandle<uv_poll_t> poll;
  };

  void watch(curl_socket_t number, int what);
  void set_timer(long milliseconds);
  void act(curl_socket_t number, int events);
  Handle add(CURL* transfer, Callback<void(CURLcode)> finished);
  void close_idle_later();
  void close_idle();

  Loop& loop_;
  const Curl& curl_;
  CURLM* multi_;
  std::map<CURL*, Callback<void(CURLcode)>> transfers_;
  CurlSockets sockets_;
  std::map<curl_socket_t, Watch> watches_;
  Handle timer_;
  Handle closing_idle_;
};

}  // namespace interlude::native
