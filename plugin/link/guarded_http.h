#pragma once

#include <memory>
#include <utility>

#include "core/path.h"
#include "core/ports/clock.h"
#include "core/ports/http.h"
#include "link/cookie_jar.h"
#include "link/policy.h"

namespace interlude::link {

/// Credentials go over plain http only to loopback, or to a host that the user allows. A failure is
/// a clause.
Result<> check_for_credentials(const Url& url, const Context& context);

/// HTTP on behalf of one configured server. It follows redirects, and holds each URL outside that
/// server's own origin to the link rules: as text, and again on the address connected to.
///
/// Credentials never follow a redirect to another origin: only headers known to be harmless do,
/// and a request with a body fails instead. A POST is sent on as it is, but not after a 303. A
/// request with credentials must pass check_for_credentials, even at the server's own origin. That
/// origin alone has its cookies kept.
class GuardedHttp final : public Http {
 public:
  GuardedHttp(Http& http, Clock& clock, Url server, Context context, Path ca_file)
      : http_(http),
        clock_(clock),
        server_(std::move(server)),
        context_(std::move(context)),
        ca_file_(std::move(ca_file)) {}

  std::unique_ptr<HttpExchange> send(HttpRequest request, Events events) override;
  Result<SafeText> describe() override { return http_.describe(); }

  /// For the requests that follow.
  void set_context(Context context) { context_ = std::move(context); }
  void forget_cookies() { cookies_ = std::make_shared<CookieJar>(); }

 private:
  class Exchange;

  Http& http_;
  Clock& clock_;
  Url server_;
  Context context_;
  Path ca_file_;
  std::shared_ptr<CookieJar> cookies_ = std::make_shared<CookieJar>();
};

}  // namespace interlude::link
