#include "native/http/curl_http.h"

#include "core/text/encoding.h"
#include "core/text/text.h"
#include "native/http/curl_exchange.h"

namespace interlude::native {
namespace {

/// A request that is never sent.
class RefusedExchange final : public HttpExchange {
 public:
  RefusedExchange(Loop& loop, Error error, Callback<void(Result<>)> ended)
      : telling_(loop.after({}, [error = std::move(error), ended = std::move(ended)] {
          if (ended) ended(error);
        })) {}
  void set_paused(bool /*paused*/) override {}

 private:
  Handle telling_;
};

/// The caller's hold on a request that outlives it: only the right to hear of it.
struct Audience final : HttpExchange {
  explicit Audience(Http::Events given)
      : events(std::make_shared<Http::Events>(std::move(given))) {}
  void set_paused(bool /*paused*/) override {}

  std::shared_ptr<Http::Events> events;
};

/// Its URL, unless libcurl would send something other than what was meant.
Result<link::Url> check_request(const HttpRequest& request) {
  // A method is spelt by the same rule as a header's name.
  if (!is_header_name(request.method)) return Error{Reason::unavailable, "the method is not valid"};
  for (const auto& [name, value] : request.headers) {
    if (!is_header_name(name)) {
      return Error{Reason::unavailable,
                   "a header's name holds a space or punctuation; correct it in `headers`"};
    }
    if (value.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos) {
      return Error{Reason::unavailable, concat("the value of the header ", quoted_name(name),
                                               " holds a line break or NUL; remove it")};
    }
  }
  Result<link::Url> url = link::parse_url(request.url);
  if (!url) return Error{Reason::unavailable, "its URL is no valid http or https URL; correct it"};
  return url;
}

}  // namespace

/// A request that has its share of memory, and starts when it has a connection too.
class CurlHttp::QueuedExchange final : public HttpExchange {
 public:
  QueuedExchange(CurlHttp& http, link::Url url, HttpRequest request, Events events, Handle memory)
      : http_(http),
        url_(std::move(url)),
        request_(std::move(request)),
        events_(std::move(events)),
        memory_(std::move(memory)) {
    events_.ended = [this, ended = events_.ended](Result<> outcome) {
      memory_.reset();
      connection_.reset();
      if (ended) ended(std::move(outcome));
    };
    connection_ = http.quota_.await_connection(url_.origin(), request_, [this] { start(); });
  }

  void set_paused(bool paused) override {
    paused_ = paused;
    if (exchange_) exchange_->set_paused(paused);
  }

 private:
  void start() {
    // libcurl and the certificates are loaded only once, so that must not fail in passing.
    if (!http_.multi_ && lacks_descriptors()) {
      delay_ = http_.loop_.after(Duration(250), [this] { start(); });
      return;
    }
    exchange_ = http_.connect(std::move(url_), std::move(request_), std::move(events_));
    if (paused_) exchange_->set_paused(true);
  }

  CurlHttp& http_;
  link::Url url_;
  HttpRequest request_;
  Events events_;
  bool paused_ = false;
  Handle memory_;
  Handle connection_;
  Handle delay_;
  std::unique_ptr<HttpExchange> exchange_;
};

// The other half of the descriptors is for programs, files and idle connections.
CurlHttp::CurlHttp(Loop& loop, Files& files)
    : loop_(loop), files_(files), quota_(loop, descriptor_limit() / 2) {}
CurlHttp::~CurlHttp() = default;

std::unique_ptr<HttpExchange> CurlHttp::send(HttpRequest request, Events events) {
  if (request.outlives_exchange) return start_last_word(std::move(request), std::move(events));
  return start(std::move(request), std::move(events));
}

std::unique_ptr<HttpExchange> CurlHttp::start_last_word(HttpRequest request, Events events) {
  // Nobody can abort it, so it must end by itself.
  if (request.timeout == Duration::zero()) request.timeout = std::chrono::seconds(5);
  auto audience = std::make_unique<Audience>(std::move(events));
  const std::weak_ptr<Events> listening = audience->events;
  const auto tell = [listening](auto event, const auto& news) {
    const auto heard = listening.lock();
    if (heard && (*heard).*event) ((*heard).*event)(news);
  };
  const uint64_t number = next_number_++;
  last_words_[number] =
      start(std::move(request), {[tell](const HttpHead& head) { tell(&Events::head, head); },
                                 [tell](std::string_view bytes) { tell(&Events::body, bytes); },
                                 [this, tell, number](const Result<>& outcome) {
                                   last_words_.erase(number);
                                   tell(&Events::ended, outcome);
                                 }});
  return audience;
}

std::unique_ptr<HttpExchange> CurlHttp::start(HttpRequest request, Events events) {
  Result<link::Url> url = check_request(request);
  Result<Handle> memory = url ? quota_.hold_body(url->origin(), request.body.size()) : url.error();
  if (!memory) {
    return std::make_unique<RefusedExchange>(loop_, memory.error(), std::move(events.ended));
  }
  return std::make_unique<QueuedExchange>(*this, std::move(*url), std::move(request),
                                          std::move(events), std::move(*memory));
}

std::unique_ptr<HttpExchange> CurlHttp::connect(link::Url url, HttpRequest request, Events events) {
  const Result<const Curl*> curl = load_curl();
  if (!curl) return std::make_unique<RefusedExchange>(loop_, curl.error(), std::move(events.ended));

  if (!multi_) multi_ = std::make_unique<CurlMulti>(loop_, **curl);
  if (!roots_) roots_ = std::make_unique<TrustRoots>(**curl, files_);
  auto exchange = std::make_unique<CurlExchange>(loop_, **curl, *multi_, std::move(url),
                                                 std::move(request), std::move(events));
  exchange->start(*roots_);
  return exchange;
}

Result<SafeText> CurlHttp::describe() {
  const Result<const Curl*> curl = load_curl();
  if (!curl) return curl.error();
  const curl_version_info_data* version = (*curl)->version_info(CURLVERSION_NOW);
  return concat("libcurl ", version->version, " with ",
                version->ssl_version != nullptr ? version->ssl_version : "no TLS");
}

}  // namespace interlude::native
