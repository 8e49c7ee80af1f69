#include "auth_server.h"

#include <algorithm>

namespace interlude::simulation {

bool AuthServer::admits(testing::FakeExchange& exchange) {
  const std::string header = exchange.header("Authorization").value_or("");
  const uint64_t token = parse_unsigned(header.substr(header.rfind('-') + 1)).value_or(0);
  newest_token_ = std::max(newest_token_, token);

  if (token <= newest_revoked_) {
    context_.record("server wants a sign-in");
    exchange.respond(401, {{"WWW-Authenticate", "Bearer"}});
  } else if (context_.chance("server wants more scope", 2)) {
    const std::string challenge =
        concat(R"(Bearer error="insufficient_scope", scope="s)", token, '"');
    exchange.respond(403, {{"WWW-Authenticate", challenge}});
  } else {
    context_.journal.count("token is taken");
  }
  return exchange.open();
}

void AuthServer::receive(testing::FakeExchange& exchange) {
  context_.journal.note("provider <- ", exchange.request.url);
  if (exchange.request.body.view().find("grant_type=refresh_token") != std::string::npos) {
    context_.record("token is refreshed");
  }
  if (context_.chance("provider fails", 2)) return exchange.respond(500);
  const auto answer = [this, &exchange] { provider_.answer(exchange); };
  context_.chance("provider is slow", 15) ? context_.later(answer) : answer();
}

void AuthServer::make_trouble() {
  if (newest_token_ == 0) return;
  if (context_.chance("token is revoked", 25)) {
    newest_revoked_ = newest_token_;
    if (context_.random.percent(50)) provider_.refresh_tokens.clear();
  }
  if (context_.chance("machine sleeps until the token is old", 15)) {
    context_.world.clock.sleep(std::chrono::hours(1));
  }
}

}  // namespace interlude::simulation
