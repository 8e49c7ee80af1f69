#include "native/desktop/system_keyring.h"
#include "native/fixture.h"

namespace interlude::native {
namespace {

/// Against GNOME Keyring, on a session bus of the test's own.
class KeyringTest : public NativeTest {
 protected:
  KeyringTest() {
    for (const char* name : {"DBUS_SESSION_BUS_ADDRESS", "XDG_DATA_HOME", "GNOME_KEYRING_CONTROL",
                             "DISPLAY", "WAYLAND_DISPLAY"}) {
      set_variable(name, std::nullopt);
    }
    set_variable("XDG_RUNTIME_DIR", folder);
  }

  void run(const std::string& text) {
    auto started = await<std::unique_ptr<Process>>(
        [&](auto done) { return processes.spawn({"sh", {"-c", text}}, {done}); });
    daemons.push_back(std::move(*started));
  }

  // It has no service files, so nothing is started behind the test's back.
  void start_bus() {
    put("bus.conf", concat("<busconfig><type>session</type><listen>unix:path=", at("bus"),
                           "</listen><policy context='default'><allow own='*'/>"
                           "<allow send_destination='*'/><allow receive_sender='*'/>"
                           "</policy></busconfig>"));
    run("exec dbus-daemon --nofork --print-address --config-file=$HOME/bus.conf > $HOME/address");
    wait_until([&] { return content("address").ends_with('\n'); });
    set_variable("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + at("bus").str());
  }

  void start_keyring() {
    put("password", "password");
    run("echo $$ > $HOME/number; exec gnome-keyring-daemon --foreground --unlock "
        "--components=secrets < $HOME/password");
    for (int tries = 0; tries < 600 && !probe(); ++tries) turn_for(Duration(50));
  }

  Result<> probe() {
    return await<void>([&](auto done) { return keyring->probe(done); });
  }
  Result<> store(const std::string& key, const std::string& secret) {
    return await<void>([&](auto done) { return keyring->store(key, "A test", secret, done); });
  }
  std::string load(const std::string& key) {
    const auto secret =
        await<std::optional<std::string>>([&](auto done) { return keyring->load(key, done); });
    return secret ? secret->value_or("(none)") : secret.error().message;
  }

  std::vector<std::unique_ptr<Process>> daemons;
  std::optional<SystemKeyring> keyring{std::in_place, loop};
};

// One test, since GLib keeps to the first session bus that a process finds.
TEST_F(KeyringTest, FromAbsentThroughWorkingAndLockedToHung) {
  EXPECT_THAT(message_of(probe()), HasSubstr("no D-Bus session"));
  start_bus();
  EXPECT_THAT(message_of(probe()), HasSubstr("no keyring is running"));

  start_keyring();
  EXPECT_EQ(load("mail"), "(none)");
  ASSERT_EQ(message_of(store("mail", "first")), "(it succeeded)");
  EXPECT_TRUE(store("mail", "second"));
  EXPECT_TRUE(store("calendar", "other"));
  EXPECT_EQ(load("mail"), "second");
  EXPECT_TRUE(await<void>([&](auto done) { return keyring->erase("mail", done); }));
  EXPECT_EQ(load("mail"), "(none)");
  EXPECT_EQ(load("calendar"), "other");

  run("dbus-send --session --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets "
      "org.freedesktop.Secret.Service.Lock "
      "array:objpath:/org/freedesktop/secrets/collection/login > $HOME/locked");
  wait_until([&] { return !content("locked").empty(); });
  EXPECT_THAT(load("calendar"), HasSubstr("locked"));

  // To us, a stopped daemon is like a prompt that nobody answers.
  ASSERT_EQ(kill(std::stoi(content("number")), SIGSTOP), 0);
  Handle waiting = keyring->load("calendar", [](const auto&) { FAIL(); });
  turn_for(Duration(100));
  waiting.reset();
  const Duration before = loop.now();
  keyring.reset();
  // Waiting for the thread would take D-Bus's own timeout of 25 seconds.
  EXPECT_LT(loop.now() - before, std::chrono::seconds(20));
}

}  // namespace
}  // namespace interlude::native
