#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include "support/fake_host.h"
#include "support/fake_person.h"
#include "terminal/prompts/terminal_prompter.h"
#include "terminal/screen/layout.h"
#include "unit/terminal/fake_terminal.h"

namespace interlude::terminal {
namespace {

using interaction::Event;
using interaction::Field;
using interaction::State;
using ::testing::HasSubstr;
using ::testing::Not;

testing::FakeHost colourless_host() {
  testing::FakeHost host;
  host.variables["NO_COLOR"] = "1";
  return host;
}

class Prompting : public ::testing::Test {
 protected:
  Prompting() { prompter.attach(interactions); }
  ~Prompting() override { prompter.close(); }

  interaction::OpenQuestion& ask(interaction::Subject subject,
                                 SafeText message = "Please connect.") {
    const auto pasted = [this](std::string_view address) -> Result<> {
      addresses.emplace_back(address);
      return Error{Reason::invalid, "That is not this sign-in's address."};
    };
    auto asked = interactions.ask(
        {"mail", std::move(message), std::move(subject), std::chrono::minutes(15)},
        {.changed = [](const auto&) {}, .retry = [this] { ++retries; }, .pasted = pasted});
    open_questions.push_back(std::move(*asked));
    clock.settle();
    return *open_questions.back();
  }
  interaction::LinkSubject link_to(std::string_view url = "https://login.example.co.uk/go?a=1") {
    return {.link = link::judge(url, {}, host)};
  }
  const interaction::Interaction& last() const { return open_questions.back()->interaction(); }

  testing::FakeClock clock;
  testing::FakeHost host = colourless_host();
  testing::FakeTerminal terminal{clock};
  testing::FakeBrowser browser{clock};
  Console console{terminal, host};
  TerminalPrompter prompter{terminal, clock, console};
  interaction::Interactions interactions{clock, prompter, browser};
  std::vector<std::unique_ptr<interaction::OpenQuestion>> open_questions;
  int retries = 0;
  std::vector<std::string> addresses;
};

TEST_F(Prompting, ShowsTheDomainThenTheLinkAndLastTheMessage) {
  ask(link_to());
  EXPECT_EQ(terminal.screen(),
            "\a"
            R"(
"mail" asks you to open a page at example.co.uk

  Domain   example.co.uk
  Host     login.example.co.uk
  Link     https://login.example.co.uk/go?a=1

  │ Please connect.

  [y] Open  [m] Copy link  [n] Decline  [l] Not now
Open example.co.uk? )");
}

TEST_F(Prompting, ALongLinkStaysWholeAndItsWarningIsRepeatedBelow) {
  terminal.width = 60;
  const std::string url = "https://xn--80ak6aa92e.com/" + std::string(2000, 'a');
  ask(link_to(url));
  const std::string screen = terminal.screen();
  EXPECT_LT(screen.find("DANGER"), screen.find(url + '\n'));
  EXPECT_THAT(screen, HasSubstr(url + "\n  DANGER"));
  EXPECT_EQ(terminal.last_line(), "Open xn--80ak6aa92e.com anyway? ");
  for (const std::string_view line : split(screen, '\n')) {
    EXPECT_TRUE(width_of(line) <= 60 || line.ends_with(url)) << line;
  }
}

TEST_F(Prompting, EachAnswerMeansWhatItSays) {
  const std::pair<std::string_view, Event> cases[] = {
      {"y\r", Event::opened},  {" YES \r", Event::opened}, {"m\r", Event::open_myself},
      {"n\r", Event::decline}, {"l\r", Event::dismiss},    {"\x04", Event::dismiss},
      {"y", Event::turn_came}, {"\r\r", Event::turn_came}, {"yellow\r", Event::turn_came},
  };
  for (const auto& [keys, cause] : cases) {
    browser.opened.clear();
    ask(link_to());
    terminal.type(keys);
    EXPECT_EQ(last().cause, cause) << keys;
    EXPECT_EQ(browser.opened.size(), cause == Event::opened ? 1U : 0U) << keys;
    open_questions.clear();
    clock.settle();
    EXPECT_FALSE(terminal.has_keyboard());
  }
}

TEST_F(Prompting, TypingThatBeganEarlierAnswersNothing) {
  terminal.type("y\recho the");
  ask(link_to());
  clock.advance(Keyboard::pause / 2);
  terminal.type("y\r");
  clock.advance(Keyboard::pause / 2);
  EXPECT_EQ(terminal.screen(), "\a");

  clock.advance(Keyboard::pause);
  EXPECT_EQ(last().state, State::asking);
  terminal.type("y\r");
  EXPECT_EQ(last().state, State::waiting);
}

TEST_F(Prompting, OneBurstOfKeysAnswersOneQuestion) {
  ask(link_to("https://one.example/"));
  ask(link_to("https://two.example/"));
  terminal.type("y\ry\r");
  EXPECT_EQ(browser.opened, std::vector<std::string>{"https://one.example/"});
  EXPECT_EQ(terminal.last_line(), "Open two.example? ");
}

TEST_F(Prompting, AnAnswerBegunForOneQuestionIsNotGivenToTheNext) {
  interaction::OpenQuestion& first = ask(link_to("https://one.example/"));
  ask(link_to("https://two.example/"));
  terminal.type("y");
  first.end(Event::withdraw);
  clock.settle();
  terminal.type("\r");
  EXPECT_TRUE(browser.opened.empty());
}

TEST_F(Prompting, CompletionTakesThePromptDown) {
  ask(link_to()).end(Event::complete);
  terminal.type("y\r");
  EXPECT_TRUE(terminal.screen().ends_with("Not now\nThat is no longer needed.\n"));
  EXPECT_TRUE(browser.opened.empty());
}

TEST_F(Prompting, AFailedOpenerIsExplainedAndAskedAgain) {
  browser.failure = Error{Reason::unavailable, "There is no xdg-open."};
  ask(link_to());
  terminal.type("y\r");
  EXPECT_THAT(terminal.screen(), HasSubstr("There is no xdg-open."));
  terminal.type("m\r");
  EXPECT_THAT(terminal.screen(), HasSubstr("Open the link above"));
  EXPECT_EQ(last().state, State::waiting);
}

TEST_F(Prompting, TheWaitShowsProgressAndTakesKeys) {
  interaction::OpenQuestion& open_question = ask(link_to());
  terminal.type("y\r");
  open_question.report({0.4, "Checking the card"});
  clock.settle();
  EXPECT_EQ(terminal.last_line(), "Waiting: 40% Checking the card");

  terminal.type("r");
  terminal.type("o");
  terminal.type("a paste with c, r and o\r");
  EXPECT_EQ(retries, 1);
  EXPECT_EQ(browser.opened.size(), 2U);
  EXPECT_EQ(last().state, State::waiting);

  terminal.type("c");
  EXPECT_EQ(last().state, State::declined);
  EXPECT_EQ(terminal.last_line(), "");
  EXPECT_FALSE(terminal.has_keyboard());
}

TEST_F(Prompting, AWaitRepeatsItsMessageAfterAnotherQuestion) {
  ask(link_to("https://one.example/"), "Enter WDJB-MJHT");
  ask(link_to("https://two.example/"));
  terminal.type("y\r");
  terminal.type("n\r");
  EXPECT_THAT(terminal.screen(), HasSubstr("one.example in your browser.\n  │ Enter WDJB-MJHT"));
}

TEST_F(Prompting, AWaitShowsANewMessage) {
  interaction::OpenQuestion& open_question = ask(link_to(), "Enter WDJB-MJHT");
  terminal.type("y\r");
  open_question.restate("Enter KQZP-TRVB");
  clock.settle();
  EXPECT_THAT(terminal.screen(), HasSubstr("Cancel\n  │ Enter KQZP-TRVB\nWaiting"));
}

TEST_F(Prompting, ASignInTakesAPastedAddress) {
  interaction::LinkSubject subject = link_to();
  subject.is_sign_in = true;
  ask(subject);
  terminal.type("m\r");

  const std::string address = "http://127.0.0.1:1/callback?code=" + std::string(5000, 'c');
  terminal.type(address + '\r');
  for (const char key : std::string_view("http://core\r")) terminal.type({&key, 1});
  EXPECT_EQ(addresses, (std::vector<std::string>{address, "http://core"}));
  EXPECT_THAT(terminal.screen(), HasSubstr("core\nThat is not this sign-in's address.\nWaiting"));
  EXPECT_EQ(retries, 0);
}

TEST_F(Prompting, ALostKeyboardEndsTheQuestion) {
  ask(link_to());
  terminal.hang_up();
  EXPECT_EQ(last().state, State::unavailable);
}

TEST_F(Prompting, WithNobodyThereNothingIsAsked) {
  terminal.detach();
  EXPECT_FALSE(prompter.draws_forms());
  const Result<> possible = prompter.can_ask({.server = "mail", .subject = link_to()});
  ASSERT_FALSE(possible);
  EXPECT_THAT(possible.error().message, HasSubstr("at example.co.uk, and there is no terminal"));
  EXPECT_THAT(possible.error().message, Not(HasSubstr("https")));
}

TEST_F(Prompting, TrustShowsTheWholeEntry) {
  ask(interaction::TrustSubject{"/w/.mcp.json", "command: sh\nargs:\n  - -c"}, "");
  EXPECT_THAT(terminal.screen(),
              HasSubstr("/w/.mcp.json\n  │ command: sh\n  │ args:\n  │   - -c\n"));
  terminal.type("\r");
  EXPECT_EQ(last().state, State::asking);
  terminal.type("y\r");
  EXPECT_EQ(last().state, State::completed);
}

interaction::FormSubject booking_form() {
  const std::vector<Field::Option> meals{{"l", "Lunch"}, {"t", "Tea"}, {"d", "Dinner"}};
  return {{
      {.name = "name", .label = "Name", .required = true},
      {.name = "guests",
       .label = "Guests",
       .kind = Field::Kind::integer,
       .maximum = 9,
       .initial = std::string("2")},
      {.name = "pets", .label = "Pets", .kind = Field::Kind::boolean},
      {.name = "first", .label = "First", .kind = Field::Kind::choice, .options = meals},
      {.name = "meals", .label = "Meals", .kind = Field::Kind::choices, .options = meals},
  }};
}

TEST_F(Prompting, AFormIsCheckedAndReviewedBeforeItIsSent) {
  ask(booking_form());
  terminal.type("\rAda\r12\r\rmaybe\rn\r4\rtea\r1, 3\r");
  EXPECT_THAT(terminal.screen(), HasSubstr("This is required."));
  EXPECT_THAT(terminal.screen(), HasSubstr("Enter a whole number of at most 9."));
  EXPECT_THAT(terminal.screen(), HasSubstr("  Name: Ada\n  Guests: 2\n  Pets: no\n  First: Tea\n"
                                           "  Meals: Lunch, Dinner\n"));
  terminal.type("\r");
  EXPECT_EQ(last().state, State::asking);

  terminal.type("e\r\r-\ry\r\r\ry\r");
  EXPECT_EQ(last().values,
            (interaction::FormValues{{"name", std::string("Ada")},
                                     {"pets", true},
                                     {"first", std::string("t")},
                                     {"meals", std::vector<std::string>{"l", "d"}}}));
}

TEST_F(Prompting, AFormCanBeLeftAtAnyField) {
  ask(booking_form());
  terminal.type(
      "\x04"
      "e\rAda\r\x04"
      "n\r");
  EXPECT_EQ(last().cause, Event::decline);
}

TEST_F(Prompting, ASecretIsNeverWritten) {
  ask(interaction::FormSubject{{{.name = "key", .label = "Key", .secret = true}}, true});
  terminal.type("hunter2\re\r\ry\r");
  EXPECT_EQ(last().values, (interaction::FormValues{{"key", std::string("hunter2")}}));
  EXPECT_THAT(terminal.messages, HasSubstr("*******"));
  EXPECT_THAT(terminal.messages, Not(HasSubstr("hunter2")));
}

}  // namespace
}  // namespace interlude::terminal
