#include "unit/oauth/window.h"

namespace interlude::testing {
namespace {

using Scope = AccountTest;

std::string scope_asked(const Window& window) {
  return window.link_query()["scope"];
}

TEST_F(Scope, IsChosenFromSettingsThenChallengeThenMetadata) {
  const struct {
    std::vector<std::string> configured;
    const char* header;
    const char* of_resource;
    const char* of_provider;
    const char* expected;
  } cases[] = {
      {{"mine"}, "Bearer scope=asked", R"(["listed"])", R"(["offline_access"])", "mine"},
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
  EXPECT_EQ(scope_asked(edited), "write");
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

class OfflineAccess : public AccountTest {
 protected:
  OfflineAccess() {
    provider.publish(FakeProvider::resource_metadata_url, "scopes_supported", R"(["mail"])");
    provider.publish(FakeProvider::metadata_url, "scopes_supported", R"(["offline_access"])");
  }

  /// Signs in, and gives what the link asked for.
  Form sign_in() {
    window.sign_in();
    return query_of(window.browser.opened.back());
  }
};

TEST_F(OfflineAccess, AsksForConsentOnlyAfterASignInBroughtNoRefreshToken) {
  EXPECT_FALSE(sign_in().contains("prompt"));
  provider.refresh_tokens.clear();
  provider.gives_refresh_tokens = false;
  EXPECT_FALSE(sign_in().contains("prompt"));
  provider.gives_refresh_tokens = true;
  EXPECT_EQ(sign_in()["prompt"], "consent");

  provider.refresh_tokens.clear();
  Window later{world, provider};
  const Answer answer = later.refuse();
  EXPECT_EQ(later.link_query()["prompt"], "consent") << "it is what worked";
}

TEST_F(OfflineAccess, ConsentThatCannotBeGivenLocksNobodyOut) {
  provider.gives_refresh_tokens = false;
  sign_in();
  const Answer given_up = window.refuse();
  EXPECT_EQ(query_of(window.open())["prompt"], "consent");
  window.choose(interaction::Choice::dismiss);
  EXPECT_FALSE(sign_in().contains("prompt"));
}

// home-assistant/core#180546, open-webui#28319
TEST_F(OfflineAccess, IsAskedOfGoogleInItsOwnWords) {
  provider.publish(FakeProvider::metadata_url, "scopes_supported", "");
  EXPECT_FALSE(sign_in().contains("access_type"));
  window.sign_out();

  provider.publish(FakeProvider::metadata_url, "authorization_endpoint",
                   R"("https://accounts.google.com/o/oauth2/v2/auth")");
  provider.gives_refresh_tokens = false;
  Form first = sign_in();
  EXPECT_EQ(first["access_type"], "offline");
  EXPECT_FALSE(first.contains("prompt"));
  EXPECT_EQ(sign_in()["prompt"], "consent");
}

// formbricks#8406, better-auth#3411
TEST_F(OfflineAccess, ThatIsListedButRefusedIsLeftOutFromThenOn) {
  provider.gives_refresh_tokens = false;
  const Answer answer = window.refuse();
  Form query = query_of(window.open());
  EXPECT_EQ(query["scope"], "mail offline_access");
  window.visit(concat(query["redirect_uri"], "?error=invalid_scope&state=", query["state"]));
  EXPECT_EQ(window.link_query()["scope"], "mail");
  window.approve();
  EXPECT_TRUE(answer.succeeded());
  EXPECT_EQ(sign_in()["scope"], "mail");
}

// NyxID#1217
TEST_F(OfflineAccess, IsNotAskedForByAClientThatWasRegisteredWithoutIt) {
  provider.clients["narrow"] = "";
  provider.replies[FakeProvider::registration_url].body =
      R"({"client_id": "narrow", "scope": "mail"})";
  EXPECT_EQ(sign_in()["scope"], "mail");
}

}  // namespace
}  // namespace interlude::testing
