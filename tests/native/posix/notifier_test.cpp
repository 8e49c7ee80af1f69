#include "native/desktop/system_notifier.h"
#include "native/fixture.h"
#include "native/posix/freedesktop/session_bus.h"

namespace interlude::native {
namespace {

/// Against dunst, on an X server and a session bus of the test's own.
class NotifierTest : public NativeTest {
 protected:
  NotifierTest() {
    for (const char* name : {session_bus::variable, "DISPLAY", "WAYLAND_DISPLAY"}) {
      set_variable(name, std::nullopt);
    }
    set_variable("XDG_RUNTIME_DIR", folder);
  }

  void launch(const std::string& text) {
    auto started = await<std::unique_ptr<Process>>(
        [&](auto done) { return processes.spawn({"sh", {"-c", "cd; " + text}}, {done}); });
    programs.push_back(std::move(*started));
  }

  std::string output_of(const std::string& command) {
    put("output", "");
    launch(concat("(", command, "; echo .) > output"));
    wait_until([&] { return content("output").ends_with(".\n"); });
    return content("output");
  }

  void start_bus() {
    put("bus.conf", concat("<busconfig><type>session</type><listen>unix:path=", at("bus"),
                           "</listen><policy context='default'><allow own='*'/>"
                           "<allow send_destination='*'/><allow receive_sender='*'/>"
                           "</policy></busconfig>"));
    launch(
        "echo $$ > bus.pid; exec dbus-daemon --nofork --print-address --config-file=bus.conf "
        ">address");
    wait_until([&] { return content("address").ends_with('\n'); });
    session_bus::discover();
  }

  void start_desktop() {
    start_bus();
    launch("exec Xvfb -displayfd 1 -nolisten tcp > display");
    wait_until([&] { return content("display").ends_with('\n'); });
    put("dunstrc", concat("[global]\nmarkup = full\n[record]\nsummary = *\nscript = ",
                          script("record", R"(echo "$DUNST_BODY" > body; echo $DUNST_ID > id)")));
    launch("echo $$ > dunst.pid; DISPLAY=:$(cat display) exec dunst -config dunstrc");
    for (int tries = 0; tries < 600 && !probe(); ++tries) turn_for(Duration(50));
  }

  Result<Notifier::Daemon> probe() {
    return await<Notifier::Daemon>([&](auto done) { return notifier.probe(done); });
  }

  Handle show(std::string body = "Open the link?") {
    put("id", "");
    heard.clear();
    Handle handle = notifier.show(
        {"mail", std::move(body), {{"default", "Open"}}},
        {[this](const Error& error) { heard = error.message; },
         [this](const std::string& key) { heard = "chose " + key; }, [this] { heard = "closed"; }});
    wait_until([&] { return content("id").ends_with('\n') || !heard.empty(); });
    return handle;
  }

  std::string outcome() {
    wait_until([&] { return !heard.empty(); });
    return heard;
  }

  std::string dunstctl(const std::string& arguments) {
    return output_of(concat("DBUS_SESSION_BUS_ADDRESS=unix:path=$HOME/bus dunstctl ", arguments));
  }

  std::vector<std::unique_ptr<Process>> programs;
  SystemNotifier notifier{loop};
  std::string heard;
};

TEST_F(NotifierTest, SaysWhatIsMissing) {
  EXPECT_THAT(message_of(probe()), HasSubstr("no D-Bus session"));
  set_variable(session_bus::variable, "autolaunch:");
  EXPECT_THAT(message_of(probe()), HasSubstr("no D-Bus session"));
  set_variable(session_bus::variable, std::nullopt);
  start_bus();
  EXPECT_THAT(message_of(probe()), HasSubstr("no notification daemon"));
  const Handle shown = show();
  EXPECT_THAT(outcome(), HasSubstr("no notification daemon"));
}

TEST_F(NotifierTest, ShowsTextAndReportsHowItEnded) {
  start_desktop();
  const auto daemon = probe();
  ASSERT_TRUE(daemon);
  EXPECT_EQ(daemon->name, "dunst");
  EXPECT_TRUE(daemon->has_actions && daemon->has_body);

  Handle shown = show("<a href='x'>a&b</a> \xff");
  EXPECT_EQ(content("body"), "&lt;a href='x'&gt;a&amp;b&lt;/a&gt; \uFFFD\n");
  dunstctl("action");
  EXPECT_EQ(outcome(), "chose default");
  EXPECT_EQ(dunstctl("count displayed"), "0\n.\n");

  shown = show();
  dunstctl("close");
  EXPECT_EQ(outcome(), "closed");

  shown = show();
  shown.reset();
  for (int tries = 0; tries < 100 && dunstctl("count displayed") != "0\n.\n"; ++tries) continue;
  EXPECT_EQ(dunstctl("count displayed"), "0\n.\n");
  EXPECT_EQ(heard, "");

  shown = show();
  kill(std::stoi(content("dunst.pid")), SIGKILL);
  EXPECT_THAT(outcome(), HasSubstr("went away"));
}

TEST_F(NotifierTest, CountsOnlyTheDaemonsOwnSignals) {
  start_desktop();
  const Handle shown = show();
  // To everyone, and then to each connection by name, which no match rule keeps out.
  output_of(
      "export DBUS_SESSION_BUS_ADDRESS=unix:path=$HOME/bus; for to in --session $(dbus-send "
      "--print-reply=literal --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames | "
      "grep -o ':1\\.[0-9]*' | sed s/^/--dest=/); do dbus-send $to /org/freedesktop/Notifications "
      "org.freedesktop.Notifications.ActionInvoked uint32:$(cat id) string:default; done");
  dunstctl("close");
  EXPECT_EQ(outcome(), "closed");
}

TEST_F(NotifierTest, ReportsTheLossOfTheBus) {
  start_desktop();
  const Handle shown = show();
  kill(std::stoi(content("bus.pid")), SIGKILL);
  EXPECT_THAT(outcome(), HasSubstr("went away"));
}

}  // namespace
}  // namespace interlude::native
