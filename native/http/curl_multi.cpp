#include "native/http/curl_multi.h"

#include <algorithm>
#include <memory>

namespace interlude::native {

CurlMulti::CurlMulti(Loop& loop, const Curl& curl)
    : loop_(loop), curl_(curl), multi_(curl.multi_init()) {
  const curl_socket_callback on_socket = [](CURL*, curl_socket_t number, int what, void* self,
                                            void*) {
    shielded([&] { static_cast<CurlMulti*>(self)->watch(number, what); });
    return 0;
  };
  const curl_multi_timer_callback on_timer = [](CURLM*, long milliseconds, void* self) {
    shielded([&] { static_cast<CurlMulti*>(self)->set_timer(milliseconds); });
    return 0;
  };
  curl_.multi_set(multi_, CURLMOPT_SOCKETFUNCTION, on_socket);
  curl_.multi_set(multi_, CURLMOPT_SOCKETDATA, this);
  curl_.multi_set(multi_, CURLMOPT_TIMERFUNCTION, on_timer);
  curl_.multi_set(multi_, CURLMOPT_TIMERDATA, this);
  curl_.multi_set(multi_, CURLMOPT_MAXCONNECTS,
                  static_cast<long>(std::min<size_t>(128, descriptor_limit() / 8)));
}

CurlMulti::~CurlMulti() {
  closing_idle_.reset();
  curl_.multi_cleanup(multi_);
}

Handle CurlMulti::run(CURL* transfer, Callback<void(CURLcode)> finished) {
  close_idle_later();
  return Handle([this, running = add(transfer, std::move(finished))]() mutable {
    running.reset();
    close_idle_later();
  });
}

void CurlMulti::close_idle_later() {
  // libcurl counts whole seconds.
  closing_idle_ = loop_.after(std::chrono::seconds(idle_connection_seconds + 1) + Duration(100),
                              [this] { close_idle(); });
}

// libcurl closes old connections, even those that the server has closed, only when a transfer
// looks for one. This transfer looks, and is then refused a socket.
void CurlMulti::close_idle() {
  std::unique_ptr<CURL, void (*)(CURL*)> transfer(curl_.easy_init(), curl_.easy_cleanup);
  const curl_opensocket_callback refuse = [](void*, curlsocktype, curl_sockaddr*) {
    return CURL_SOCKET_BAD;
  };
  curl_.easy_set(transfer.get(), CURLOPT_URL, "http://127.0.0.1/");
  curl_.easy_set(transfer.get(), CURLOPT_PROXY, "");
  curl_.easy_set(transfer.get(), CURLOPT_FRESH_CONNECT, 1L);
  curl_.easy_set(transfer.get(), CURLOPT_NOSIGNAL, 1L);
  curl_.easy_set(transfer.get(), CURLOPT_MAXAGE_CONN, idle_connection_seconds);
  curl_.easy_set(transfer.get(), CURLOPT_OPENSOCKETFUNCTION, refuse);
  Handle running = add(transfer.get(), [this](CURLcode) { closing_idle_.reset(); });
  closing_idle_ = Handle([running = std::move(running), transfer = std::move(transfer)]() mutable {
    running.reset();
  });
}

Handle CurlMulti::add(CURL* transfer, Callback<void(CURLcode)> finished) {
  if (curl_.multi_add(multi_, transfer) != CURLM_OK) {
    return loop_.after({}, [finished = std::move(finished)] { finished(CURLE_FAILED_INIT); });
  }
  transfers_.emplace(transfer, std::move(finished));
  return Handle([this, transfer] {
    transfers_.erase(transfer);
    curl_.multi_remove(multi_, transfer);
  });
}

void CurlMulti::watch(curl_socket_t number, int what) {
  if (what == CURL_POLL_REMOVE) {
    watches_.erase(number);
    return;
  }
  Watch& socket = watches_.try_emplace(number, Watch{*this, number}).first->second;
  if (!socket.poll) socket.poll = {&socket, uv_poll_init_socket, loop_.raw(), number};
  socket.wanted = ((what & CURL_POLL_IN) != 0 ? UV_READABLE : 0) |
                  ((what & CURL_POLL_OUT) != 0 ? UV_WRITABLE : 0);
  socket.wait();
}

void CurlMulti::Watch::wait() {
  if (poll) uv_poll_start(poll.get(), wanted, Forward<&Watch::ready>::call);
}

void CurlMulti::Watch::ready(int status, int events) {
  // libuv stops polling on an error. libcurl finds it by trying, after what can still be read.
  if (status < 0) {
    events = wanted;
    wait();
  }
  multi.act(number, ((events & UV_READABLE) != 0 ? CURL_CSELECT_IN : 0) |
                        ((events & UV_WRITABLE) != 0 ? CURL_CSELECT_OUT : 0));
}

void CurlMulti::set_timer(long milliseconds) {
  timer_.reset();
  if (milliseconds < 0) return;
  timer_ = loop_.after(Duration(milliseconds), [this] { act(CURL_SOCKET_TIMEOUT, 0); });
}

void CurlMulti::act(curl_socket_t number, int events) {
  int count = 0;
  curl_.multi_act(multi_, number, events, &count);
  while (const CURLMsg* message = curl_.multi_read(multi_, &count)) {
    if (message->msg == CURLMSG_DONE) transfers_.at(message->easy_handle)(message->data.result);
  }
}

}  // namespace interlude::native
