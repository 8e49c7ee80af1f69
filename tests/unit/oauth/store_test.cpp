#include "unit/oauth/window.h"

namespace interlude::testing {
namespace {

class Store : public AccountTest {
 protected:
  std::string path() const { return world.files.contents.begin()->first; }
  std::string token_of_next_window() { return Window(world, provider).token(); }
  Result<SafeText> describe() {
    Pending<Result<SafeText>> description;
    description.handle = oauth::describe_store(world.ports(), description.done());
    world.clock.settle();
    return description.result().value();
  }
  bool some_file_holds(std::string_view text) const {
    return std::ranges::any_of(world.files.contents, [&](const auto& file) {
      return file.second.find(text) != std::string::npos;
    });
  }
};

TEST_F(Store, CostsAServerWithNoSignInNothing) {
  EXPECT_EQ(window.account.token(), "");
  EXPECT_EQ(window.account.status(), oauth::Account::Status::unknown);
  EXPECT_EQ(world.clock.pending(), 0U);
  EXPECT_TRUE(world.files.contents.empty());
}

TEST_F(Store, IsTheKeyringWhereThereIsOne) {
  window.sign_in();
  EXPECT_FALSE(some_file_holds("access-1"));
  EXPECT_EQ(token_of_next_window(), "access-1");
  EXPECT_EQ(*describe(), "the OS keyring");
  expire();
  EXPECT_EQ(window.token(), "access-2");
  EXPECT_EQ(world.keyring.secrets.size(), 1U);
}

TEST_F(Store, IsAFileWhereThereIsNone) {
  world.keyring.absent = true;
  window.sign_in();
  EXPECT_EQ(token_of_next_window(), "access-1");
  EXPECT_THAT(*describe(), HasSubstr("/home/user/.local/state/interlude/sign-ins"));

  world.keyring.absent = false;
  expire();
  EXPECT_EQ(window.token(), "access-2");
  EXPECT_TRUE(some_file_holds("access-2")) << "a window with no keyring still shares it";
  EXPECT_THAT(*describe(), HasSubstr("and 1 in private files"));
}

TEST_F(Store, IsAFileWhenTheKeyringWillNotTakeIt) {
  world.keyring.refusing = true;
  window.sign_in();
  EXPECT_EQ(token_of_next_window(), "access-1");
  EXPECT_THAT(window.world.host.logged.at(0), HasSubstr("keyring did not take"));
}

TEST_F(Store, KeepsEntriesApart) {
  window.sign_in();
  std::vector others(4, entry_options());
  others[0].server = "work";
  others[1].file = "/home/user/project/.mcp.json";
  others[2].address.url = "https://mcp.example.com/other";
  others[3].address.oauth.client_id = "mine";
  for (const auto& options : others) EXPECT_EQ(Window(world, provider, options).token(), "");
}

TEST_F(Store, WaitsForALockedKeyring) {
  window.sign_in();
  world.keyring.set_locked(true);
  Window next{world, provider};
  Pending<std::string> token;
  token.handle = next.account.await_token(token.done());
  world.clock.advance(std::chrono::seconds(59));
  EXPECT_FALSE(token.ended());
  world.keyring.set_locked(false);
  world.clock.settle();
  EXPECT_EQ(token.result(), "access-1");
}

TEST_F(Store, SaysSoWhenTheKeyringStaysLocked) {
  window.sign_in();
  world.keyring.set_locked(true);
  const Answer answer = window.refuse();
  world.clock.advance(std::chrono::minutes(1));
  EXPECT_THAT(answer.error().message, HasSubstr("unlock the keyring"));
  EXPECT_EQ(provider.refreshes, 0);

  world.keyring.set_locked(false);
  EXPECT_TRUE(window.refuse().succeeded());
}

TEST_F(Store, IsLeftAloneByAWindowThatCannotReachTheKeyring) {
  window.sign_in();
  world.keyring.absent = true;
  expire();
  EXPECT_EQ(window.token(), "");
  world.keyring.absent = false;
  EXPECT_EQ(token_of_next_window(), "access-2");
}

TEST_F(Store, SetsAsideWhatItCannotRead) {
  window.sign_in();
  const std::string file = path();
  for (const std::string damage :
       {"", "{\"version\": 1, \"keyr", R"({"version": 1})", R"({"version": 2, "keyringItem": "x"})",
        R"({"version": 1, "credentials": {"version": 1}})"}) {
    world.files.contents = {{file, damage}};
    EXPECT_THAT(describe().error().message, HasSubstr(file));

    Window next{world, provider};
    const Answer answer = next.refuse();
    EXPECT_THAT(next.prompt().question.message, HasSubstr("damaged"));
    next.approve();
    ASSERT_EQ(world.files.contents.size(), 2U);
    const auto& [aside, kept] = *world.files.contents.rbegin();
    EXPECT_EQ(kept, damage);
    EXPECT_THAT(describe().error().message, HasSubstr(aside));
  }
}

TEST_F(Store, NeverOverwritesADamagedKeyringItem) {
  window.sign_in();
  std::string& item = world.keyring.secrets.begin()->second;
  item = "damaged";
  window.sign_in();
  EXPECT_EQ(item, "damaged");
  EXPECT_EQ(token_of_next_window(), "access-2");
}

TEST_F(Store, ReportsAFileThatItMayNotRead) {
  window.sign_in();
  world.files.forbidden.insert(path());
  EXPECT_THAT(Window(world, provider).refuse().error().message, HasSubstr("Permission denied"));
  EXPECT_FALSE(describe());
}

TEST_F(Store, OnAFullDiskKeepsNewTokensInMemoryUntilThereIsRoom) {
  world.keyring.absent = true;
  window.sign_in();
  world.files.disk_full = true;
  for (const char* expected : {"access-2", "access-3"}) {
    expire();
    EXPECT_EQ(window.token(), expected);
  }
  world.clock.advance(std::chrono::minutes(10));
  EXPECT_TRUE(some_file_holds("refresh-1"));
  EXPECT_EQ(window.world.host.logged.size(), 1U);

  world.files.disk_full = false;
  world.clock.advance(std::chrono::minutes(5));
  EXPECT_EQ(token_of_next_window(), "access-3");
  EXPECT_EQ(world.clock.pending(), 0U);
}

TEST_F(Store, OnAFullDiskNoWindowSendsASpentRefreshToken) {
  world.keyring.absent = true;
  window.sign_in();
  expire();
  world.files.disk_full = true;
  EXPECT_EQ(window.token(), "access-2");

  Window other{world, provider};
  const Answer answer = other.refuse();
  EXPECT_THAT(other.prompt().question.message, HasSubstr("could not save"));
  world.files.disk_full = false;
  world.clock.advance(std::chrono::seconds(2));
  EXPECT_TRUE(answer.succeeded());
  EXPECT_EQ(other.token(), "access-2");
  EXPECT_EQ(provider.refreshes, 1);
  EXPECT_EQ(world.files.contents.size(), 1U);
}

TEST_F(Store, ThatIsReadOnlyHasItsRefreshTokenLeftUnspent) {
  world.keyring.absent = true;
  window.sign_in();
  const std::string stem = path().substr(0, path().rfind('.'));
  expire();
  for (const char* unwritable : {".lock", ".refresh"}) {
    world.files.forbidden = {stem + unwritable};
    Window next{world, provider};
    const Answer answer = next.refuse();
    EXPECT_THAT(next.prompt().question.message, HasSubstr("Permission denied"));
  }
  EXPECT_EQ(provider.refreshes, 0);
  world.files.forbidden.clear();
  EXPECT_EQ(token_of_next_window(), "access-2");
}

TEST_F(Store, ThatTurnsReadOnlyDuringARefreshStaysLockedUntilItIsSaved) {
  world.keyring.absent = true;
  window.sign_in();
  const std::string file = path();
  expire();
  provider.silent.insert(FakeProvider::token_url);
  window.token();
  provider.silent.clear();
  world.files.disk_full = true;
  world.files.forbidden = {file.substr(0, file.rfind('.')) + ".refresh"};
  provider.answer(world.http.last());
  world.clock.settle();
  EXPECT_EQ(world.files.locks(), 1U);

  world.files.disk_full = false;
  world.files.forbidden.clear();
  Window other{world, provider};
  other.token();
  world.clock.advance(std::chrono::seconds(2));
  EXPECT_EQ(other.token(), "access-2");
  EXPECT_EQ(provider.refreshes, 1);
  EXPECT_EQ(world.files.locks(), 0U);
}

TEST_F(Store, OnAFullDiskAFirstSignInStillWorks) {
  world.files.disk_full = true;
  window.sign_in();
  world.clock.advance(std::chrono::minutes(10));
  EXPECT_EQ(window.token(), "access-1");
  EXPECT_EQ(world.keyring.secrets.size(), 1U);

  Answer login;
  login.handle = window.account.sign_in(login.done());
  world.clock.settle();
  EXPECT_THAT(login.error().message, HasSubstr("No space left"));
}

using SignOut = Store;

TEST_F(SignOut, RevokesAndForgetsInEveryWindow) {
  window.sign_in();
  EXPECT_TRUE(Window(world, provider).sign_out().succeeded());

  std::vector<std::string> revoked;
  for (const auto& request : provider.requests_to(FakeProvider::revocation_url)) {
    revoked.push_back(form_of(request.body)["token"]);
  }
  EXPECT_EQ(revoked, (std::vector<std::string>{"refresh-1", "access-1"}));
  EXPECT_TRUE(world.files.contents.empty());
  EXPECT_TRUE(world.keyring.secrets.empty());
  EXPECT_EQ(window.account.token(), "");
  EXPECT_EQ(window.statuses.back(), oauth::Account::Status::signed_out);
}

TEST_F(SignOut, IsNoticedByAWindowWhoseFirstLoadWaitsForTheKeyring) {
  window.sign_in();
  world.keyring.set_locked(true);
  Window next{world, provider};
  next.token();
  EXPECT_TRUE(world.files.remove(Path(path())));
  world.clock.settle();
  world.keyring.set_locked(false);
  world.clock.settle();
  EXPECT_EQ(next.token(), "");
}

TEST_F(SignOut, NeedsNeitherASignInNorARevocationEndpoint) {
  EXPECT_TRUE(window.sign_out().succeeded());
  provider.publish(FakeProvider::metadata_url, "revocation_endpoint", "");
  window.sign_in();
  EXPECT_TRUE(window.sign_out().succeeded());
  EXPECT_EQ(token_of_next_window(), "");
}

TEST_F(SignOut, ForgetsEvenWhatItCannotRevoke) {
  window.sign_in();
  provider.replies[FakeProvider::revocation_url] = {503};
  EXPECT_THAT(window.sign_out().error().message, HasSubstr("has not revoked"));
  EXPECT_EQ(token_of_next_window(), "");

  window.sign_in();
  world.keyring.refusing = true;
  EXPECT_THAT(Window(world, provider).sign_out().error().message, HasSubstr("keyring"));
  EXPECT_TRUE(world.files.contents.empty());
}

TEST_F(SignOut, TakesAPromptDown) {
  const Answer answer = window.refuse();
  EXPECT_TRUE(window.sign_out().succeeded());
  EXPECT_EQ(answer.error().reason, Reason::declined);
  EXPECT_FALSE(window.is_asking());
}

}  // namespace
}  // namespace interlude::testing
