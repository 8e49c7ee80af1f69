#include "native/http/curl_exchange.h"

#include <algorithm>

#include "core/limits.h"
#include "core/version.h"
#include "native/http/http_failure.h"

namespace interlude::native {
namespace {

constexpr size_t largest_head = 256 * limits::kibibyte;
/// CURLE_TOO_LARGE, with which libcurl 8.6 and later refuse a head by limits of their own.
constexpr int too_large_for_curl = 100;
constexpr long connect_seconds = 20;
// Keeps a quiet stream known to NATs on the way, and finds one that has died.
constexpr long keep_alive_seconds = 30;

/// For a callback from libcurl: `otherwise` if the body throws.
template <typename Value, typename Body>
Value shielded_or(Value otherwise, const Body& body) {
  shielded([&] { otherwise = body(); });
  return otherwise;
}

std::optional<Duration> retry_delay(const Curl& curl, const Headers& headers, WallTime now) {
  const auto value = find_header(headers, "Retry-After");
  if (!value) return std::nullopt;
  constexpr uint64_t year = uint64_t{365} * 24 * 3600;
  if (const auto seconds = parse_unsigned(*value)) {
    return std::chrono::seconds(std::min(*seconds, year));
  }
  const time_t date = curl.parse_date(value->c_str(), nullptr);
  if (date < 0) return std::nullopt;
  return std::max(WallTime(std::chrono::seconds(date)) - now, std::chrono::seconds(0));
}

}  // namespace

CurlExchange::CurlExchange(Loop& loop, const Curl& curl, CurlMulti& multi, link::Url url,
                           HttpRequest request, Http::Events events)
    : loop_(loop),
      curl_(curl),
      multi_(multi),
      url_(std::move(url)),
      request_(std::move(request)),
      events_(std::move(events)),
      proxy_(request_.bypasses_proxy ? std::nullopt : proxy_for(url_)),
      header_list_(nullptr, curl.list_free),
      transfer_(curl.easy_init(), curl.easy_cleanup) {}

void CurlExchange::start(const TrustRoots& roots) {
  set_message();
  set_connection();
  set_callbacks();
  if (url_.scheme == "https" || proxy_) roots.apply(transfer_.get(), request_.ca_file);
  run();
}

void CurlExchange::run() {
  running_ = multi_.run(transfer_.get(), [this](CURLcode code) { finish(code); });
}

void CurlExchange::set_message() {
  // From the parts that were judged, so that libcurl cannot read another host into the text.
  set(CURLOPT_URL,
      concat(url_.origin(), url_.path, url_.query.empty() ? "" : "?", url_.query).c_str());
  set(CURLOPT_USERAGENT, concat("interlude/", version()).c_str());
  if (!request_.body.empty() || request_.method == "POST") {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
    set(CURLOPT_POSTFIELDS, std::to_address(request_.body.view().begin()));
  }
  // libcurl then unpacks whatever comes packed. We ask for none, as a proxy that compresses an
  // event stream holds its events back.
  set(CURLOPT_ACCEPT_ENCODING, "identity");
  if (request_.method == "HEAD") set(CURLOPT_NOBODY, 1L);
  set(CURLOPT_CUSTOMREQUEST, request_.method.c_str());

  const auto add = [this](const std::string& line) {
    header_list_.reset(curl_.list_append(header_list_.release(), line.c_str()));
  };
  // To libcurl, "Name;" is an empty header and "Name:" takes away one of its own.
  for (const auto& [name, value] : request_.headers) {
    add(trim(value).empty() ? name + ';' : concat(name, ": ", value));
  }
  for (const char* own : {"Expect", "Content-Type"}) {
    if (!find_header(request_.headers, own)) add(concat(own, ':'));
  }
  set(CURLOPT_HTTPHEADER, header_list_.get());
}

void CurlExchange::set_connection() {
  // With one request on each connection, a stream that is paused or broken harms no other.
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  set(CURLOPT_PROXY, proxy_ ? proxy_->url.c_str() : "");
  set(CURLOPT_NOPROXY, "");
  set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  set(CURLOPT_CONNECTTIMEOUT, connect_seconds);
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(request_.timeout.count()));
  set(CURLOPT_MAXAGE_CONN, idle_connection_seconds);
  set(CURLOPT_FORBID_REUSE, curl_.asks_before_sending() ? 0L : 1L);
  // Schannel would refuse every private authority that publishes no revocations.
  set(CURLOPT_SSL_OPTIONS, long{CURLSSLOPT_REVOKE_BEST_EFFORT});
  set(CURLOPT_TCP_KEEPALIVE, 1L);
  set(CURLOPT_TCP_KEEPIDLE, keep_alive_seconds);
  set(CURLOPT_TCP_KEEPINTVL, keep_alive_seconds / 3);
  set(CURLOPT_BUFFERSIZE, static_cast<long>(64 * limits::kibibyte));
  set(CURLOPT_NOSIGNAL, 1L);
#if LIBCURL_VERSION_NUM >= 0x075700
  // Else an abort waits, on our thread, for a DNS lookup to end.
  set(CURLOPT_QUICK_EXIT, 1L);
#endif
}

void CurlExchange::set_callbacks() {
  static constexpr auto self = [](void* data) { return static_cast<CurlExchange*>(data); };
  const curl_opensocket_callback on_socket = [](void* data, curlsocktype, curl_sockaddr* address) {
    return shielded_or(CURL_SOCKET_BAD, [&] { return self(data)->open_socket(*address); });
  };
  const curl_prereq_callback on_connected = [](void* data, char* address, char*, int,
                                               int local_port) {
    const bool allowed =
        shielded_or(false, [&] { return self(data)->may_send(address, local_port); });
    return allowed ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
  };
  const curl_write_callback on_header = [](char* bytes, size_t, size_t size, void* data) {
    return shielded_or(false, [&] { return self(data)->take_header({bytes, size}); }) ? size : 0;
  };
  const curl_write_callback on_body = [](char* bytes, size_t, size_t size, void* data) {
    return shielded_or(size_t{0}, [&] { return self(data)->take_body({bytes, size}); });
  };
  set(CURLOPT_OPENSOCKETFUNCTION, on_socket);
  set(CURLOPT_PREREQFUNCTION, on_connected);
  set(CURLOPT_HEADERFUNCTION, on_header);
  set(CURLOPT_WRITEFUNCTION, on_body);
  for (const CURLoption data :
       {CURLOPT_OPENSOCKETDATA, CURLOPT_PREREQDATA, CURLOPT_HEADERDATA, CURLOPT_WRITEDATA}) {
    set(data, this);
  }
  set(CURLOPT_ERRORBUFFER, error_text_.data());
}

// When a reused connection dies without an answer, libcurl sends the request again on another,
// though the server may have acted on it. Both of these refuse that second try.
curl_socket_t CurlExchange::open_socket(const curl_sockaddr& address) {
  std::array<char, INET6_ADDRSTRLEN> numeric{};
  uv_ip_name(&address.addr, numeric.data(), numeric.size());
  if (sent_ || !may_use(numeric.data())) return CURL_SOCKET_BAD;
  connected_anew_ = true;
  const curl_socket_t socket = multi_.sockets().open(address.family);
  socket_denied_ = socket_denied_ || (socket == CURL_SOCKET_BAD && lacks_descriptors());
  return socket;
}

bool CurlExchange::may_send(std::string_view address, int local_port) {
  if (sent_ || !may_use(address)) return false;
  connection_was_dead_ = !connected_anew_ && multi_.sockets().has_hung_up(local_port);
  sent_ = !connection_was_dead_;
  return sent_;
}

bool CurlExchange::may_use(std::string_view address) {
  const bool allowed = proxy_ || !request_.may_connect || request_.may_connect(address);
  address_refused_ = address_refused_ || !allowed;
  return allowed;
}

bool CurlExchange::take_header(std::string_view line) {
  head_bytes_ += line.size();
  if (head_bytes_ > largest_head) return false;
  if (head_complete_) return true;  // A trailer.

  const bool continues = line.starts_with(' ') || line.starts_with('\t');
  line = trim(line);
  if (!head_) {
    head_.emplace();
  } else if (continues) {
    if (!head_->headers.empty()) head_->headers.back().second += concat(' ', line);
  } else if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
    head_->headers.emplace_back(line.substr(0, colon), trim(line.substr(colon + 1)));
  } else if (line.empty()) {
    long status = 0;
    curl_.easy_get(transfer_.get(), CURLINFO_RESPONSE_CODE, &status);
    if (status < 200) {
      head_.reset();
      return true;
    }
    head_->status = static_cast<int>(status);
    head_->retry_after = retry_delay(curl_, head_->headers, loop_.wall_time());
    head_complete_ = true;
    tell_soon();
  }
  return true;
}

size_t CurlExchange::take_body(std::string_view bytes) {
  // Before 7.66, libcurl takes whatever is not HTTP for the body of an HTTP/0.9 answer.
  if (!head_complete_) return 0;
  if (paused_) {
    transfer_paused_ = true;
    return CURL_WRITEFUNC_PAUSE;
  }
  // One read can unpack to gigabytes. The caller refuses what it is told of, as past its limit.
  if (body_.size() > limits::message_bytes + limits::mebibyte) return 0;
  body_ += bytes;
  tell_soon();
  return bytes.size();
}

void CurlExchange::finish(CURLcode code) {
  running_.reset();
  if (!curl_.asks_before_sending()) {
    curl_off_t until_request = 0;
    curl_.easy_get(transfer_.get(), CURLINFO_PRETRANSFER_TIME_T, &until_request);
    sent_ = until_request > 0 || code == CURLE_SEND_ERROR;
  }
  // Nothing was sent on it, and libcurl has now closed it.
  if (std::exchange(connection_was_dead_, false)) return run();

  const bool was_denied = std::exchange(socket_denied_, false);
  const bool wants_descriptor = !sent_ && !address_refused_ && (was_denied || lacks_descriptors());
  if (wants_descriptor && loop_.now() - began_ < std::chrono::seconds(connect_seconds)) {
    running_ = loop_.after(retry_delays_.next(), [this] { run(); });
    return;
  }

  if (code == CURLE_WRITE_ERROR && !head_complete_) code = CURLE_WEIRD_SERVER_REPLY;
  if (code == CURLE_OK && !head_complete_) code = CURLE_PARTIAL_FILE;
  if (code == CURLE_OK) {
    outcome_.emplace();
  } else if (address_refused_ && !sent_) {
    outcome_ =
        Error{Reason::blocked, concat(url_.shown_host(), " has an address that may not be used")};
  } else if (wants_descriptor) {
    outcome_ = Error{Reason::unavailable,
                     "Interlude has too many files open; stop some servers, or raise `ulimit -n`"};
  } else if (head_bytes_ > largest_head || code == too_large_for_curl) {
    outcome_ = Error{Reason::outcome_unknown,
                     concat(url_.shown_host(),
                            " sent too many headers, or over 256 KiB of them; check the URL")};
  } else {
    long system_error = 0;
    long tunnel_status = 0;
    curl_.easy_get(transfer_.get(), CURLINFO_OS_ERRNO, &system_error);
    curl_.easy_get(transfer_.get(), CURLINFO_HTTP_CONNECTCODE, &tunnel_status);
    outcome_ =
        explain({code, error_text_[0] != '\0' ? error_text_.data() : curl_.easy_explain(code),
                 uv_translate_sys_error(static_cast<int>(system_error)), tunnel_status, sent_, url_,
                 proxy_, request_.ca_file});
  }
  transfer_.reset();
  tell_soon();
}

void CurlExchange::set_paused(bool paused) {
  paused_ = paused;
  if (!paused) tell_soon();
}

void CurlExchange::tell_soon() {
  if (!telling_) telling_ = loop_.after({}, [this] { tell(); });
}

void CurlExchange::tell() {
  telling_.reset();
  const auto self = lifetime_.witness();
  const auto may_go_on = [&] { return !self.ended() && !paused_; };

  if (may_go_on() && std::exchange(transfer_paused_, false) && transfer_) {
    curl_.easy_pause(transfer_.get(), CURLPAUSE_CONT);
  }
  if (may_go_on() && head_complete_ && head_ && events_.head) {
    events_.head(*std::exchange(head_, std::nullopt));
  }
  if (may_go_on() && !body_.empty()) {
    const std::string bytes = std::exchange(body_, {});
    if (events_.body) events_.body(bytes);
  }
  if (may_go_on() && outcome_ && events_.ended) {
    events_.ended(*std::exchange(outcome_, std::nullopt));
  }
}

}  // namespace interlude::native
