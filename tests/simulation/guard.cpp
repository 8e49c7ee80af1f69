#include "guard.h"

#include <algorithm>

namespace interlude::simulation {

bool Guard::admits(testing::FakeExchange& exchange) {
  const std::string header = exchange.header("Authorization").value_or("");
  const uint64_t token = parse_unsigned(header.substr(header.rfind('-') + 1)).value_or(0);
  newest_token_ = std::max(newest_token_, token);

  if (token <= newest_revoked_) {
    scene_.record("server wants a sign-in");
    exchange.respond(401, {{"WWW-Authenticate", "Bearer"}});
  } else if (scene_.chance("server wants more scope", 2)) {
    const std::string challenge =
        concat(R"(Bearer error="insufficient_scope", scope="s)", token, '"');
    exchange.respond(403, {{"WWW-Authenticate", challenge}});
  } else {
    scene_.journal.count("token is taken");
  }
  return exchange.open();
}

void Guard::receive(testing::FakeExchange& exchange) {
  scene_.journal.note("provider <- ", exchange.request.url);
  if (exchange.request.body.view().find("grant_type=refresh_token") != std::string::npos) {
    scene_.record("token is refreshed");
  }
  if (scene_.chance("provider fails", 2)) return exchange.respond(500);
  const auto answer = [this, &exchange] { provider_.answer(exchange); };
  scene_.chance("provider is slow", 15) ? scene_.later(answer) : answer();
}

void Guard::make_trouble() {
  if (newest_token_ == 0) return;
  if (scene_.chance("token is revoked", 25)) {
    newest_revoked_ = newest_token_;
    if (scene_.dice.percent(50)) provider_.refresh_tokens.clear();
  }
  if (scene_.chance("machine sleeps until the token is old", 15)) {
    scene_.world.clock.sleep(std::chrono::hours(1));
  }
}

}  // namespace interlude::simulation
