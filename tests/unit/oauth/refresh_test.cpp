#include <list>

#include "unit/oauth/window.h"

namespace interlude::testing {
namespace {

class Refresh : public AccountTest {
 protected:
  Refresh() { window.sign_in(); }

  /// Starts a refresh that the provider has yet to answer.
  Pending<std::string> begin_slow_refresh() {
    expire();
    provider.silent.insert(FakeProvider::token_url);
    Pending<std::string> token;
    token.handle = window.account.await_token(token.done());
    world.clock.settle();
    provider.silent.clear();
    return token;
  }
};

TEST_F(Refresh, ComesAMinuteBeforeExpiryAndOnlyOnUse) {
  world.clock.advance(std::chrono::seconds(3539));
  EXPECT_EQ(window.account.token(), "access-1");
  world.clock.advance(std::chrono::hours(24));
  EXPECT_EQ(provider.refreshes, 0);
  EXPECT_EQ(window.token(), "access-2");
  EXPECT_EQ(form_of(world.http.last().request.body)["resource"], FakeProvider::server_url);

  world.clock.sleep(std::chrono::seconds(3540));
  EXPECT_EQ(window.token(), "access-3");
}

TEST_F(Refresh, AnswersA401WithoutAsking) {
  EXPECT_TRUE(window.refuse().succeeded());
  EXPECT_EQ(window.token(), "access-2");
}

TEST_F(Refresh, AnswersA401EvenIfDiscoveryIsDown) {
  provider.replies[FakeProvider::metadata_url] = {502};
  EXPECT_TRUE(window.refuse().succeeded());
}

TEST_F(Refresh, ThatDoesNotHelpLeadsToASignIn) {
  EXPECT_TRUE(window.refuse().succeeded());
  const Answer again = window.refuse(401, "Bearer", 1);
  EXPECT_TRUE(window.is_asking());
  EXPECT_EQ(provider.refreshes, 1);
}

TEST_F(Refresh, IsMadeOnceByFourWindows) {
  std::list<Window> windows;
  for (int i = 0; i < 4; ++i) EXPECT_EQ(windows.emplace_back(world, provider).token(), "access-1");
  expire();
  std::list<Pending<std::string>> tokens;
  for (int call = 0; call < 3; ++call) {
    for (Window& each : windows) {
      auto& token = tokens.emplace_back();
      token.handle = each.account.await_token(token.done());
    }
  }
  world.clock.settle();
  for (const auto& token : tokens) EXPECT_EQ(token.result(), "access-2");
  EXPECT_EQ(provider.refreshes, 1);
}

TEST_F(Refresh, IsStoredThoughItsCallerGaveUp) {
  begin_slow_refresh().handle.reset();
  provider.answer(world.http.last());
  world.clock.settle();
  EXPECT_EQ(Window(world, provider).token(), "access-2");
}

TEST_F(Refresh, KeepsARefreshTokenThatIsNotRotated) {
  provider.replies[FakeProvider::token_url].body = R"({"access_token": "b", "expires_in": "60"})";
  expire();
  EXPECT_EQ(window.token(), "b");
  provider.replies.erase(FakeProvider::token_url);
  expire();
  EXPECT_EQ(window.token(), "access-2");
}

TEST_F(Refresh, ThatFailsInPassingSignsNobodyOut) {
  const FakeProvider::Reply failures[] = {{503, R"({"error": "invalid_grant"})"},
                                          {429},
                                          {400, R"({"error": "temporarily_unavailable"})"},
                                          {200, "<html>Welcome to our hotel</html>"},
                                          {403, "<html>Blocked by proxy</html>"}};
  expire();
  for (const auto& failure : failures) {
    provider.replies[FakeProvider::token_url] = failure;
    EXPECT_THAT(window.refuse().error().message, HasSubstr("Cannot refresh")) << failure.body;
    EXPECT_EQ(window.account.token(), "access-1") << "calls do not each wait for another try";
  }
  provider.replies.erase(FakeProvider::token_url);
  world.http.unreachable = Error{Reason::unavailable, "the network is down"};
  EXPECT_THAT(window.refuse().error().message, HasSubstr("the network is down"));
  EXPECT_EQ(window.account.status(), oauth::Account::Status::signed_in);

  world.http.unreachable.reset();
  world.clock.advance(std::chrono::minutes(1));
  EXPECT_EQ(window.token(), "access-2");
  EXPECT_EQ(window.prompter.latest.size(), 1U);
}

TEST_F(Refresh, AnInvalidGrantAsksAgain) {
  provider.refresh_tokens.clear();
  expire();
  EXPECT_EQ(window.token(), "");
  EXPECT_EQ(window.account.status(), oauth::Account::Status::signed_out);
  window.sign_in();
  EXPECT_EQ(provider.refreshes, 1);
  EXPECT_EQ(registrations(), 1U);
}

TEST_F(Refresh, LoginAsksAgainForATokenThatHasRunOutAndCannotBeRefreshed) {
  provider.replies[FakeProvider::token_url] = {200, R"({"access_token":"once","expires_in":3600})"};
  Window other{world, provider, entry_options({}, "other")};
  other.sign_in();
  EXPECT_TRUE(other.log_in().succeeded());
  expire();
  const Answer answer = other.log_in();
  EXPECT_TRUE(other.is_asking());
}

TEST_F(Refresh, LoginFailsWithARefreshThatFails) {
  provider.replies[FakeProvider::token_url] = {503, ""};
  expire();
  EXPECT_THAT(window.log_in().error().message, HasSubstr("Cannot refresh"));
}

TEST_F(Refresh, AnInvalidClientRegistersAgain) {
  provider.clients.clear();
  window.sign_in();
  EXPECT_EQ(registrations(), 2U);
}

TEST_F(Refresh, AnInvalidConfiguredClientNamesItsSettingsAndNoSecret) {
  Window configured{world, provider, entry_options({.client_id = "a", .client_secret = "hunter2"})};
  configured.sign_in();
  provider.replies[FakeProvider::token_url] = {
      401, R"({"error": "invalid_client", "error_description": "hunter2 with refresh-2"})"};
  const std::string message = configured.refuse().error().message;
  EXPECT_THAT(message, HasSubstr("oauth.clientSecret"));
  EXPECT_THAT(message, HasSubstr("(* with *)"));
  EXPECT_THAT(configured.world.host.logged.at(0), HasSubstr("(* with *)"));
}

TEST_F(Refresh, IsNotMadeBehindAStuckWindowsBack) {
  const std::string file = world.files.contents.begin()->first;
  Handle stuck =
      world.files.lock(Path(file.substr(0, file.rfind('.')) + ".lock"), [](const Result<>&) {});
  const Answer answer = window.refuse();
  world.clock.advance(std::chrono::seconds(100));
  EXPECT_THAT(answer.error().message, HasSubstr("another Interlude"));
  EXPECT_EQ(provider.refreshes, 0);

  stuck.reset();
  EXPECT_TRUE(window.refuse().succeeded());
}

TEST_F(Refresh, CannotUndoASignOut) {
  const auto token = begin_slow_refresh();
  const Answer out = window.sign_out();
  provider.answer(world.http.last());
  world.clock.settle();
  EXPECT_TRUE(out.succeeded());
  EXPECT_EQ(form_of(provider.requests_to(FakeProvider::revocation_url).at(0).body)["token"],
            "refresh-2");
  EXPECT_TRUE(world.files.contents.empty());
}

}  // namespace
}  // namespace interlude::testing
