#include "native/desktop/system_browser.h"
#include "native/fixture.h"
#include "support/fake_host.h"
#include "support/fake_person.h"

namespace interlude::native {
namespace {

class BrowserTest : public NativeTest {
 protected:
  BrowserTest() {
    // No real opener is within reach.
    set_variable("PATH", at("bin"));
    script("bin/record", R"(printf '<%s>' "$@" > $HOME/opened)");
    script("bin/fail", "exit 4");
  }

  /// Says yes to the link, as only that gets it to a browser. Gives the problem, if there was one.
  std::string open(const interaction::Opener& opener = {}) {
    testing::FakeClock unused;
    testing::FakeHost host;
    testing::FakePrompter prompter(unused);
    interaction::Interactions interactions(loop, prompter, browser);
    const interaction::LinkSubject subject{link::judge(url, {}, host), opener};
    const auto open_question = interactions.ask({"mail", "", subject, std::chrono::hours(1)},
                                                {[](const interaction::Interaction&) {}});
    const interaction::Interaction& asked = (*open_question)->interaction();
    wait_until([&] { return asked.state == interaction::State::asking; });
    EXPECT_TRUE(interactions.answer(asked.id, interaction::Choice::open));
    wait_until([&] { return asked.state != interaction::State::opening; });
    return asked.problem;
  }

  void expect_opened(const std::string& arguments, const interaction::Opener& opener = {}) {
    put("opened", "");
    EXPECT_EQ(open(opener), "");
    wait_until([&] { return content("opened").ends_with('>'); });
    EXPECT_EQ(content("opened"), arguments);
  }

  SystemBrowser browser{loop, *children};
  const std::string url = "http://127.0.0.1:1/?a=$(id);b&c=%s";
};

TEST_F(BrowserTest, TheVariableIsReadInEachOfItsForms) {
  const Path spaced = put("my apps/browser", content("bin/record"), 0755);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"record", concat('<', url, '>')},
      {"record --new-tab", concat("<--new-tab><", url, '>')},
      {"record --app=%s last", concat("<--app=", url, "><last>")},
      {"record '%s'", concat('<', url, '>')},
      {"absent::fail:record second", concat("<second><", url, '>')},
      {spaced, concat('<', url, '>')},
      {concat('"', spaced, "\" -x"), concat("<-x><", url, '>')},
  };
  for (const auto& [variable, arguments] : cases) {
    SCOPED_TRACE(variable);
    set_variable("BROWSER", variable);
    expect_opened(arguments);
  }
}

TEST_F(BrowserTest, ACommandGetsTheLinkLast) {
  set_variable("BROWSER", "fail");
  expect_opened(concat("<a %s><", url, '>'),
                {interaction::Opener::Kind::command, {"record", "a %s"}});
}

TEST_F(BrowserTest, WithoutTheVariableTheSystemsOpenerRuns) {
  set_variable("BROWSER", std::nullopt);
  set_variable("WSL_DISTRO_NAME", "Debian");
  put("bin/rundll32.exe", content("bin/record"), 0755);
  expect_opened(concat("<url.dll,FileProtocolHandler><", url, '>'));

  set_variable("WSL_DISTRO_NAME", std::nullopt);
  EXPECT_THAT(message_of(browser.describe({})), HasSubstr("xdg-open"));
  put("bin/xdg-open", content("bin/record"), 0755);
  expect_opened(concat('<', url, '>'));
}

TEST_F(BrowserTest, AFailureNamesTheOpenerAndNotTheLink) {
  set_variable("BROWSER", "fail");
  EXPECT_THAT(open(), HasSubstr("fail exited with status 4"));
  EXPECT_THAT(open(), ::testing::Not(HasSubstr("127.0.0.1")));
  set_variable("BROWSER", "absent");
  EXPECT_THAT(open(), HasSubstr("was not found in " + at("bin").str()));
}

TEST_F(BrowserTest, OneThatKeepsRunningHasOpenedTheLink) {
  set_variable("BROWSER", script("bin/stay", "echo $$ > $HOME/number; exec /bin/sleep 100"));
  EXPECT_EQ(open(), "");
  wait_until([&] { return content("number").ends_with('\n'); });
  const std::string number(trim(content("number")));
  EXPECT_EQ(files.canonical(Path("/proc") / number / "fd/1"), "/dev/null");
  EXPECT_EQ(kill(std::stoi(number), SIGKILL), 0);
}

}  // namespace
}  // namespace interlude::native
