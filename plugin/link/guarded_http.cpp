#include "link/guarded_http.h"

#include <algorithm>
#include <array>

#include "core/errors.h"
#include "core/text/text.h"
#include "link/address.h"

namespace interlude::link {
namespace {

constexpr size_t most_redirects = 5;

/// Reading a redirect's body to its end keeps the connection for reuse, but is not worth a wait.
constexpr Duration longest_redirect_wait{500};

bool is_redirect(int status) {
  return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

/// A configured header may hold a secret under any name, so the harmless ones are listed instead.
bool is_harmless_header(std::string_view name) {
  constexpr std::array<std::string_view, 5> harmless{"accept", "accept-language", "cache-control",
                                                     "mcp-protocol-version", "user-agent"};
  return std::ranges::count(harmless, ascii_lower(name)) != 0;
}

/// The same origin, or that host's own move from http to https.
bool is_same_server(const Url& from, const Url& to) {
  return from.origin() == to.origin() ||
         (from.host == to.host && !from.port && !to.port && to.scheme == "https");
}

/// A server behind a proxy that ends TLS takes itself for plain http, and says so in redirects.
Result<Url> kept_on_https(const Url& from, const Url& to) {
  const bool drops_tls = from.scheme == "https" && to.scheme == "http" && from.host == to.host &&
                         (!to.port || to.port == from.port);
  if (!drops_tls) return to;
  return parse_url(concat(from.origin(), to.path, to.query.empty() ? "" : "?", to.query));
}

Error blocked_request(const Flaw& flaw) {
  return {Reason::blocked,
          concat("a request was blocked by the rule \"", flaw.rule, "\": ", flaw.clause())};
}

}  // namespace

Result<> check_for_credentials(const Url& url, const Context& context) {
  if (url.scheme != "http" || network_of_host(url.host) == Network::loopback ||
      user_allows(context, url.host)) {
    return {};
  }
  return Error{Reason::blocked,
               concat("credentials are not sent to ", url.shown_host(),
                      " over plain http, which others can read; use https in its url or, if you "
                      "trust that network, add \"",
                      safe_text(without_final_dot(url.host)),
                      "\" to allowHosts in your Interlude settings")};
}

/// One request, over as many hops as it takes. It copies the guard, which it may outlive.
class GuardedHttp::Exchange final : public HttpExchange {
 public:
  Exchange(const GuardedHttp& guard, HttpRequest request, Events events)
      : guard_(guard), request_(std::move(request)), events_(std::move(events)) {
    if (request_.ca_file.empty()) request_.ca_file = guard.ca_file_;
    auto read = read_url(request_.url);
    if (const auto* const flaw = std::get_if<Flaw>(&read)) {
      fail_soon(blocked_request(*flaw));
    } else {
      send_to(std::get<Url>(std::move(read)));
    }
  }

  void set_paused(bool paused) override {
    paused_ = paused;
    if (hop_) hop_->set_paused(paused);
  }

 private:
  void send_to(Url url) {
    url_ = std::move(url);
    HttpRequest request = request_;
    request.url = url_.text;
    if (request.timeout != Duration::zero()) {
      request.timeout = std::max(Duration(1), request.timeout - (guard_.clock_.now() - started_));
    }
    // The user chose the server's own origin; the server chose any other.
    if (is_same_server(guard_.server_, url_)) {
      guard_.cookies_->add_to(request.headers, url_.path, guard_.clock_.wall_time());
    } else {
      const auto flaw = request_flaw(url_, network_of_host(url_.host), guard_.context_);
      if (flaw) return fail_soon(blocked_request(*flaw));
      request.may_connect = connection_check();
    }
    if (request.has_credentials || find_header(request.headers, "Authorization")) {
      if (auto safe = check_for_credentials(url_, guard_.context_); !safe)
        return fail_soon(safe.error());
    }
    hop_ = guard_.http_.send(std::move(request),
                             {.head = [this](const HttpHead& head) { on_head(head); },
                              .body = [this](std::string_view bytes) { on_body(bytes); },
                              .ended = [this](const Result<>& ending) { on_ended(ending); }});
    if (paused_) hop_->set_paused(true);
  }

  /// It stands alone, because a request may outlive its exchange.
  Callback<bool(std::string_view)> connection_check() const {
    return [url = url_, context = guard_.context_, check = address_check_,
            callers = request_.may_connect](std::string_view address) {
      auto flaw = request_flaw(url, network_of_address(address), context);
      if (!flaw) return !callers || callers(address);
      *check = blocked_request(*flaw);
      return false;
    };
  }

  void on_head(const HttpHead& head) {
    if (is_same_server(guard_.server_, url_))
      guard_.cookies_->take(head.headers, url_.path, guard_.clock_.wall_time());
    const auto location = find_header(head.headers, "Location");
    if (!is_redirect(head.status) || !location) {
      if (events_.head) events_.head(head);
      return;
    }
    next_ = redirect_target(head.status, *location);
    timer_ = guard_.clock_.after(longest_redirect_wait, [this] { follow(); });
  }

  void on_body(std::string_view bytes) {
    if (!next_ && events_.body) events_.body(bytes);
  }

  void on_ended(const Result<>& ending) {
    if (next_) return follow();
    const bool is_blocked = !ending && ending.error().reason == Reason::blocked;
    end(is_blocked && !*address_check_ ? *address_check_ : ending);
  }

  Result<Url> redirect_target(int status, std::string_view location) {
    if (++redirects_ > most_redirects) {
      return unavailable(url_.shown_host(), " redirected more than ", most_redirects,
                         " times; check the server's URL");
    }
    auto target = resolve_url(url_, location);
    if (target) target = kept_on_https(url_, *target);
    if (!target) {
      return Error{Reason::blocked,
                   concat(url_.shown_host(), " redirected to what is not a valid https ",
                          "or http address; check the server's URL")};
    }
    const SafeText redirected =
        concat(url_.shown_host(), " redirected a ", safe_text(request_.method), " to ",
               target->shown_host(), " (HTTP ", status, ')');
    constexpr const char* remedy = "; if the server has moved, configure its new URL";
    if (request_.method != "GET" && status == 303) {
      // That is how a server says that it has acted on the request.
      return Error{Reason::outcome_unknown,
                   concat(redirected, ", which would lose the request", remedy)};
    }
    if (!is_same_server(url_, *target) && !request_.body.empty()) {
      return Error{Reason::blocked,
                   concat(redirected, ", and a request is not sent on to another origin", remedy)};
    }
    return target;
  }

  void follow() {
    timer_.reset();
    hop_.reset();
    Result<Url> target = *std::exchange(next_, std::nullopt);
    if (!target) return end(target.error());
    if (!is_same_server(url_, *target)) {
      std::erase_if(request_.headers,
                    [](const auto& header) { return !is_harmless_header(header.first); });
    }
    send_to(std::move(*target));
  }

  /// The caller has to hold the exchange before it hears of it.
  void fail_soon(Error error) {
    timer_ =
        guard_.clock_.after(Duration::zero(), [this, error = std::move(error)] { end(error); });
  }

  void end(Result<> ending) {
    if (events_.ended) events_.ended(std::move(ending));
  }

  GuardedHttp guard_;
  HttpRequest request_;
  Events events_;
  Duration started_ = guard_.clock_.now();

  Url url_;
  size_t redirects_ = 0;
  bool paused_ = false;
  std::shared_ptr<Result<>> address_check_ = std::make_shared<Result<>>();
  /// Set while a redirect's own body is passed over.
  std::optional<Result<Url>> next_;
  Handle timer_;
  std::unique_ptr<HttpExchange> hop_;
};

std::unique_ptr<HttpExchange> GuardedHttp::send(HttpRequest request, Events events) {
  return std::make_unique<Exchange>(*this, std::move(request), std::move(events));
}

}  // namespace interlude::link
