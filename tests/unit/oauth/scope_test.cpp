#include "unit/oauth/window.h"

namespace interlude::testing {
namespace {

using Scope = AccountTest;

std::string scope_asked(const Window& window) {
  return query_of(window.prompt().link()->link.url.text)["scope"];
}

TEST_F(Scope, IsChosenFromSettingsThenChallengeThenMetadata) {
  const struct {
    std::vector<std::string> configured;
    const char* header;
    const char* of_resource;
    const char* of_provider;
    const char* expected;
  } cases[] = {
      {{"mine"}, "Bearer scope=asked", R"(["listed"])", "", "mine"},
      {{}, "Bearer scope=asked", R"(["listed"])", "", "asked"},
      {{}, "Bearer", R"(["a", "b"])", R"(["c"])", "a b"},
      {{}, "Bearer", R"(["a"])", R"(["offline_access"])", "a offline_access"},
      {{}, "Bearer", "", R"(["offline_access"])", ""},
  };
  for (const auto& [configured, header, of_resource, of_provider, expected] : cases) {
    provider.publish(FakeProvider::resource_metadata_url, "scopes_supported", of_resource);
    provider.publish(FakeProvider::metadata_url, "scopes_supported", of_provider);
    Window fresh{world, provider, entry_options({.scopes = configured})};
    const Answer answer = fresh.refuse(401, header);
    EXPECT_EQ(scope_asked(fresh), expected);
  }
}

TEST_F(Scope, AStepUpKeepsWhatWasAskedBefore) {
  window.sign_in("Bearer scope=read");
  const Answer answer = window.want_scope("write");
  EXPECT_EQ(scope_asked(window), "read write");
  EXPECT_FALSE(window.prompt().link()->is_done_by_login());
  EXPECT_EQ(window.account.token(), "access-1") << "other calls go on";
  window.approve();
  EXPECT_TRUE(answer.succeeded());
  EXPECT_EQ(provider.refreshes, 0);
}

TEST_F(Scope, LoginAsksForAScopeThatWasAddedToTheEntry) {
  window.sign_in("Bearer scope=read");
  EXPECT_TRUE(window.log_in().succeeded());
  Window edited{world, provider, entry_options({.scopes = {"write"}})};
  const Answer answer = edited.log_in();
  EXPECT_EQ(scope_asked(edited), "read write");
  edited.approve();
  EXPECT_TRUE(answer.succeeded());
}

TEST_F(Scope, ADeclinedStepUpLeavesTheUserSignedIn) {
  window.sign_in();
  const Answer answer = window.want_scope("write");
  window.choose(interaction::Choice::decline);
  EXPECT_EQ(answer.error().reason, Reason::declined);
  EXPECT_EQ(window.account.status(), oauth::Account::Status::signed_in);
}

TEST_F(Scope, AStepUpOutlastsAnotherWindowsRefresh) {
  window.sign_in("Bearer scope=read");
  const Answer answer = window.want_scope("write");
  Window other{world, provider};
  expire();
  EXPECT_EQ(other.token(), "access-2");
  EXPECT_FALSE(answer.ended());

  const Answer there = other.want_scope("write");
  EXPECT_FALSE(other.is_asking());
  window.approve();
  EXPECT_TRUE(answer.succeeded());
  EXPECT_TRUE(there.succeeded());
}

TEST_F(Scope, AWindowThatWaitedAsksForWhatIsStillMissing) {
  window.sign_in("Bearer scope=read");
  const Answer answer = window.want_scope("write");
  Window other{world, provider};
  const Answer there = other.want_scope("admin");
  window.approve();
  EXPECT_EQ(scope_asked(other), "read write admin");
}

TEST_F(Scope, WhatWasJustAskedForIsNotAskedAgain) {
  window.sign_in("Bearer scope=admin");
  EXPECT_THAT(window.want_scope("admin").error().message, HasSubstr("oauth.scopes"));

  world.clock.advance(std::chrono::minutes(2));
  const Answer later = window.want_scope("admin");
  EXPECT_TRUE(window.is_asking()) << "the account may have been given the right since";
}

TEST_F(Scope, StepUpsAreBounded) {
  window.sign_in();
  for (const unsigned round : {1U, 2U}) {
    const Answer answer = window.want_scope(concat("more", round), round);
    window.approve();
  }
  EXPECT_EQ(window.want_scope("yet more", 3).error().reason, Reason::too_many_rounds);
}

}  // namespace
}  // namespace interlude::testing
