#pragma once

#include <memory>
#include <optional>
#include <string>

#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include "link/guarded_http.h"
#include "oauth/account.h"
#include "support/fake_person.h"
#include "support/fake_ports.h"
#include "unit/oauth/fake_provider.h"

namespace interlude::testing {

using ::testing::HasSubstr;
using ::testing::Not;

/// Work that was asked of an account, and its result once there is one.
template <typename Value>
class Pending {
 public:
  Callback<void(Value)> done() {
    return [result = result_](Value value) {
      EXPECT_FALSE(*result) << "it ended twice";
      result->emplace(std::move(value));
    };
  }
  const std::optional<Value>& result() const { return *result_; }
  bool ended() const { return result().has_value(); }
  bool succeeded() const { return ended() && *result(); }
  Error error() const { return ended() && !*result() ? result()->error() : Error{}; }

  Handle handle;

 private:
  std::shared_ptr<std::optional<Value>> result_ = std::make_shared<std::optional<Value>>();
};
using Answer = Pending<Result<>>;

inline oauth::Account::Options entry_options(OAuthSettings settings = {},
                                             std::string name = "docs") {
  return {std::move(name),
          "/home/user/.config/interlude/mcp.json",
          {.url = FakeProvider::server_url, .oauth = std::move(settings)}};
}

/// A person's browser, which may be on another machine.
struct MovableBrowser final : interaction::Browser {
  explicit MovableBrowser(FakeBrowser& browser) : browser(browser) {}

  Handle open(const interaction::ApprovedLink& link, const interaction::Opener& opener,
              Callback<void(Result<>)> done) override {
    return browser.open(link, opener, std::move(done));
  }
  Result<SafeText> describe(const interaction::Opener& opener) override {
    return browser.describe(opener);
  }
  bool is_elsewhere(const interaction::Opener& /*opener*/) const override { return is_remote; }

  FakeBrowser& browser;
  bool is_remote = false;
};

/// One backend with one account, and the person in front of it.
class Window {
 public:
  Window(const FakePorts& first, FakeProvider& provider,
         const oauth::Account::Options& options = entry_options())
      : world(first.machine),
        provider_(provider),
        guard_(world.http, world.clock, *link::parse_url(options.address.url), links(), ""),
        account(
            {world.clock, world.host, world.files, world.processes, guard_, world.keyring,
             world.pages, world.sockets},
            interactions, options,
            [] { return oauth::Account::Preferences{links(), {}, std::chrono::minutes(15)}; },
            [this] { statuses.push_back(account.status()); }) {}

  /// The token with which a request would now be sent.
  std::string token() {
    if (auto ready = account.token()) return *ready;
    Pending<std::string> waiting;
    waiting.handle = account.await_token(waiting.done());
    world.clock.settle();
    return waiting.result().value_or("(still waiting)");
  }

  /// The server refuses a request that carried the current token.
  Answer refuse(int status = 401, std::string header = "Bearer", unsigned earlier_answers = 0) {
    Answer answer;
    answer.handle =
        account.answer({status, std::move(header), token()}, "", answer.done(), earlier_answers);
    world.clock.settle();
    return answer;
  }
  Answer want_scope(std::string_view scope, unsigned earlier_answers = 0) {
    return refuse(403, concat(R"(Bearer error="insufficient_scope", scope=")", scope, '"'),
                  earlier_answers);
  }

  bool is_asking() const { return !interactions.live().empty(); }
  const interaction::Interaction& prompt() const { return *interactions.live().at(0); }
  Form link_query() const { return query_of(prompt().link()->link.url.text); }
  void choose(interaction::Choice choice) {
    EXPECT_TRUE(interactions.answer(prompt().id, choice));
    world.clock.settle();
  }

  /// Says yes, and gives the link that was opened.
  std::string open() {
    choose(interaction::Choice::open);
    return browser.opened.back();
  }
  PageResponse visit(const std::string& address) {
    const auto page = world.pages.visit(address);
    world.clock.settle();
    return page.value_or(PageResponse{.status = 0});
  }
  void approve() { EXPECT_EQ(visit(provider_.approve(open())).status, 200); }

  void sign_in(std::string header = "Bearer") {
    const Answer answer = refuse(401, std::move(header));
    approve();
    EXPECT_TRUE(answer.succeeded()) << answer.error().message;
  }
  Answer log_in() {
    Answer answer;
    const Handle asking_here = account.ask_here();
    answer.handle = account.sign_in(answer.done());
    world.clock.settle();
    return answer;
  }
  Answer sign_out() {
    Answer answer;
    answer.handle = account.sign_out(answer.done());
    world.clock.settle();
    return answer;
  }

  FakePorts world;
  FakePrompter prompter{world.clock};
  FakeBrowser browser{world.clock};
  MovableBrowser place{browser};
  interaction::Interactions interactions{world.clock, prompter, place};
  std::vector<oauth::Account::Status> statuses;

 private:
  static link::Context links() { return {.from_public_server = true}; }

  FakeProvider& provider_;
  link::GuardedHttp guard_;

 public:
  oauth::Account account;
};

/// A machine with a provider and one window.
class AccountTest : public ::testing::Test {
 protected:
  void expire() { world.clock.sleep(std::chrono::hours(1)); }
  size_t registrations() const {
    return provider.requests_to(FakeProvider::registration_url).size();
  }

  FakePorts world;
  FakeProvider provider{world.http};
  Window window{world, provider};
};

}  // namespace interlude::testing
