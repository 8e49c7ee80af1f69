#include "unit/oauth/window.h"

namespace interlude::testing {
namespace {

using interaction::Choice;
using SignIn = AccountTest;

TEST_F(SignIn, AsksThenOpensThenRedeems) {
  const Answer answer = window.refuse(401, R"(Bearer scope="read")");
  EXPECT_TRUE(window.prompt().link()->is_sign_in);
  EXPECT_THAT(window.prompt().question.message, HasSubstr("read"));
  EXPECT_TRUE(window.browser.opened.empty());

  const std::string link = window.open();
  Form query = query_of(link);
  EXPECT_TRUE(link.starts_with("https://auth.example.com/authorize?"));
  EXPECT_EQ(query["resource"], FakeProvider::server_url);
  EXPECT_EQ(query["code_challenge_method"], "S256");
  EXPECT_EQ(query["state"].size(), 43U);
  EXPECT_FALSE(answer.ended());

  EXPECT_EQ(window.visit(provider.approve(link)).status, 200);
  EXPECT_TRUE(answer.succeeded());
  EXPECT_EQ(window.account.token(), "access-1");
  EXPECT_EQ(window.prompter.shown.back().state, interaction::State::completed);
  EXPECT_EQ(window.statuses,
            (std::vector{oauth::Account::Status::signing_in, oauth::Account::Status::signed_in}));
  EXPECT_TRUE(world.pages.sites.empty());
  EXPECT_EQ(world.clock.pending(), 0U);
}

// claude-code#13275, claude-code#35846 (Cognito)
TEST_F(SignIn, SaysSoWhenPkceIsNotDeclared) {
  const Answer declared = window.refuse();
  EXPECT_THAT(window.prompt().question.message, Not(HasSubstr("PKCE")));
  window.choose(Choice::decline);

  provider.publish(FakeProvider::metadata_url, "code_challenge_methods_supported", "");
  const Answer answer = window.refuse();
  EXPECT_THAT(window.prompt().question.message, HasSubstr("does not declare PKCE"));
  window.approve();
  EXPECT_TRUE(answer.succeeded());
}

TEST_F(SignIn, KeepsTheEndpointsOwnParametersAndRepeatsNone) {
  provider.publish(
      FakeProvider::metadata_url, "authorization_endpoint",
      R"("https://auth.example.com/authorize?p=staff&response_type=token&prompt=none")");
  Window configured{world, provider,
                    entry_options({.authorization_params = {{"prompt", "login"}}})};
  const Answer answer = configured.refuse();
  Form query = configured.link_query();
  EXPECT_EQ(link::decode_query(configured.prompt().link()->link.url.query).size(), query.size());
  EXPECT_EQ(query["p"], "staff");
  EXPECT_EQ(query["response_type"], "code");
  EXPECT_EQ(query["prompt"], "login");
}

TEST_F(SignIn, FiftyCallsShareOneTab) {
  std::vector<Answer> answers(50);
  for (size_t i = 0; i < answers.size(); ++i) {
    answers[i].handle = window.account.answer({}, concat("agent ", i % 2), answers[i].done());
    if (i == 25) world.clock.settle();
  }
  EXPECT_EQ(window.prompt().callers, (std::vector<SafeText>{"agent 0", "agent 1"}));
  answers[0].handle.reset();
  window.approve();

  EXPECT_FALSE(answers[0].ended());
  EXPECT_EQ(std::ranges::count_if(answers, &Answer::succeeded), 49);

  Answer late;
  late.handle = window.account.answer({}, "", late.done());
  EXPECT_FALSE(late.ended());
  world.clock.settle();
  EXPECT_TRUE(late.succeeded());
  EXPECT_EQ(window.prompter.latest.size(), 1U);
}

TEST_F(SignIn, EndsWithThePrompt) {
  const Answer declined = window.refuse();
  window.choose(Choice::decline);
  EXPECT_EQ(declined.error().reason, Reason::declined);
  EXPECT_EQ(window.account.status(), oauth::Account::Status::signed_out);
  EXPECT_TRUE(world.pages.sites.empty());

  const Answer forgotten = window.refuse();
  world.clock.advance(std::chrono::minutes(15));
  EXPECT_EQ(forgotten.error().reason, Reason::expired);

  window.prompter.refusal = Error{Reason::unavailable, "Run interlude login."};
  EXPECT_EQ(window.refuse().error(), window.prompter.refusal);
  EXPECT_TRUE(world.pages.sites.empty());
  EXPECT_EQ(registrations(), 1U);
}

TEST_F(SignIn, TheListenerIgnoresWhatIsNotItsRedirect) {
  const Answer answer = window.refuse();
  const std::string link = window.open();
  const std::string redirect = provider.approve(link);
  const std::string uri = query_of(link)["redirect_uri"];

  EXPECT_EQ(window.visit(uri.substr(0, uri.rfind('/')) + "/favicon.ico").status, 404);
  EXPECT_EQ(world.pages.visit(redirect, "POST")->status, 404);
  for (const std::string& stray : {uri, uri + "?code=x&state=wrong", uri + "?error=access_denied",
                                   redirect + "x", redirect + "&state=again"}) {
    EXPECT_EQ(window.visit(stray).status, 400) << stray;
  }
  EXPECT_FALSE(answer.ended());

  EXPECT_EQ(world.pages.visit(redirect)->status, 200);
  EXPECT_EQ(window.visit(redirect).status, 200);
  EXPECT_TRUE(answer.succeeded());
  EXPECT_EQ(provider.requests_to(FakeProvider::token_url).size(), 1U);
}

TEST_F(SignIn, TakesAPastedAddress) {
  const Answer answer = window.refuse();
  const std::string link = window.open();
  const interaction::Id id = window.prompt().id;
  for (const std::string& wrong : {std::string(), std::string("hello"), link}) {
    EXPECT_FALSE(window.interactions.paste(id, wrong));
  }
  EXPECT_TRUE(window.interactions.paste(id, concat("  ", provider.approve(link), "#_=_\n")));
  world.clock.settle();
  EXPECT_TRUE(answer.succeeded());
}

TEST_F(SignIn, ShowsTheProvidersRefusalAsText) {
  const Answer answer = window.refuse();
  Form query = query_of(window.open());
  const PageResponse page = window.visit(
      concat(query["redirect_uri"], "?state=", query["state"],
             "&error=access_denied&error_description=%3Cscript%3E%1B%5B2J%5Bx%5D(command:y)"));
  EXPECT_THAT(page.html, HasSubstr("&lt;script&gt;"));
  EXPECT_EQ(answer.error().reason, Reason::declined);
  EXPECT_THAT(answer.error().message, Not(HasSubstr("\x1b")));
  EXPECT_THAT(answer.error().message, Not(HasSubstr("](")));
}

TEST_F(SignIn, ChecksTheIssuerOfTheRedirect) {
  const struct {
    const char* declared;
    const char* suffix;
    bool taken;
  } cases[] = {{"true", "&iss=https%3A%2F%2Fauth.example.com", true},
               {"", "", true},
               {"true", "", false},
               {"", "&iss=https://other.example.com", false},
               {"true", "&iss=https://auth.example.com/", false},
               {"true", "&iss=x&error=access_denied&error_description=phone+us", false}};
  for (const auto& [declared, suffix, taken] : cases) {
    provider.publish(FakeProvider::metadata_url, "authorization_response_iss_parameter_supported",
                     declared);
    world.http.exchanges.clear();
    const Answer answer = window.refuse();
    window.visit(provider.approve(window.open()) + suffix);
    EXPECT_EQ(answer.succeeded(), taken) << suffix;
    EXPECT_EQ(provider.requests_to(FakeProvider::token_url).size(), taken ? 1U : 0U);
    EXPECT_THAT(answer.error().message, Not(HasSubstr("phone")));
    window.sign_out();
  }
}

TEST_F(SignIn, RefusesATokenThatIsNotFitToSend) {
  for (const char* body : {R"({"access_token": "a\r\nX-Evil: 1"})", R"({"access_token": ""})",
                           R"({"access_token": "a", "token_type": "DPoP"})", "<html>"}) {
    provider.replies[FakeProvider::token_url].body = body;
    const Answer answer = window.refuse();
    window.approve();
    EXPECT_THAT(answer.error().message, HasSubstr("token")) << body;
    EXPECT_EQ(window.token(), "");
  }
}

TEST_F(SignIn, APageThatIsOpenOutlastsALoginElsewhere) {
  Window other{world, provider};
  const Answer answer = other.refuse();
  other.open();
  const Answer login = window.log_in();
  EXPECT_TRUE(other.is_asking());
  window.approve();
  EXPECT_TRUE(answer.succeeded());
  EXPECT_EQ(other.prompter.shown.back().state, interaction::State::completed);
  EXPECT_EQ(other.token(), "access-1");
  EXPECT_TRUE(world.pages.sites.empty());
}

TEST_F(SignIn, AnotherWindowWaitsForWaitSecondsAndAsksNothing) {
  const Answer first = window.refuse();
  Window other{world, provider};
  const Answer second = other.refuse();
  world.clock.advance(std::chrono::minutes(14));
  EXPECT_EQ(other.account.status(), oauth::Account::Status::signing_in);
  window.open();
  world.clock.advance(std::chrono::minutes(1));
  EXPECT_EQ(second.error().reason, Reason::expired);
  EXPECT_TRUE(other.prompter.shown.empty());
}

TEST_F(SignIn, PassesToAnotherWindowWhenItsOwnCannotAsk) {
  const Answer first = window.refuse();
  Window other{world, provider};
  const Answer second = other.refuse();
  window.interactions.give_up(window.prompt().id, "There is nobody to ask.");
  world.clock.settle();
  other.approve();
  EXPECT_TRUE(second.succeeded());
}

TEST_F(SignIn, AServerThatRefusesFreshTokensCostsOneTab) {
  window.sign_in();
  EXPECT_THAT(window.refuse(401, "Bearer", 1).error().message, HasSubstr("just issued"));
  EXPECT_THAT(window.refuse().error().message, HasSubstr("just issued"));
  EXPECT_EQ(window.prompter.latest.size(), 1U);
}

TEST_F(SignIn, ARevokedTokenAsksAgain) {
  provider.gives_refresh_tokens = false;
  window.sign_in();
  window.sign_in();
  EXPECT_EQ(window.token(), "access-2");
  EXPECT_EQ(registrations(), 1U);
}

TEST_F(SignIn, OnRequestAsksOnlyWhenSignedOut) {
  for (int round = 0; round < 2; ++round) {
    Answer answer;
    answer.handle = window.account.sign_in(answer.done());
    world.clock.settle();
    if (round == 0) window.approve();
    EXPECT_TRUE(answer.succeeded());
  }
  EXPECT_EQ(window.browser.opened.size(), 1U);
}

TEST_F(SignIn, TheAccountMayGoAtAnyStep) {
  for (int steps = 0; steps < 60; ++steps) {
    auto doomed = std::make_unique<Window>(world, provider, entry_options({}, concat("s", steps)));
    Answer answer;
    answer.handle = doomed->account.answer({}, "", answer.done());
    for (int i = 0; i < steps && world.clock.next_due() == Duration{}; ++i) {
      world.clock.step();
      if (doomed->prompter.asking().empty()) continue;
      world.pages.visit(provider.approve(doomed->prompt().link()->link.url.text));
    }
    doomed.reset();
    world.clock.settle();
    EXPECT_TRUE(world.pages.sites.empty());
    EXPECT_EQ(world.clock.pending(), 0U);
  }
}

}  // namespace
}  // namespace interlude::testing
