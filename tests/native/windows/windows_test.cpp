#include "link/url.h"
#include "native/fixture.h"
#include "native/platform/local_sockets.h"
#include "native/platform/secret_store.h"
#include "native/windows/win32.h"

// They need windows.h first.
#include <aclapi.h>
#include <wincred.h>

namespace interlude::native {
namespace {

using WindowsTest = NativeTest;

/// Whom the access list names.
std::vector<std::wstring> users_in(PACL list) {
  std::vector<std::wstring> users;
  for (void* entry = nullptr; list != nullptr && GetAce(list, users.size(), &entry);) {
    users.push_back(text_of_identifier(&static_cast<ACCESS_ALLOWED_ACE*>(entry)->SidStart));
  }
  return users;
}

/// The size of each of our credentials.
std::vector<size_t> credential_sizes() {
  DWORD count = 0;
  CREDENTIALW** found = nullptr;
  std::vector<size_t> sizes;
  if (!CredEnumerateW(L"interlude/*", 0, &count, &found)) return sizes;
  for (const CREDENTIALW* one : std::span(found, count)) sizes.push_back(one->CredentialBlobSize);
  CredFree(found);
  return sizes;
}

TEST_F(WindowsTest, PathsKnowDrivesAndShares) {
  const auto path = [](std::string_view written) { return Path(written); };
  EXPECT_EQ(path(R"(c:\Users\é)"), "C:/Users/é");
  EXPECT_EQ(path("C:/a").parent().parent(), "C:/");
  EXPECT_EQ(path(R"(\\nas\share\a)").parent().parent(), "//nas/share");
  EXPECT_EQ(path("C:/a") / R"(.\b\c)", "C:/a/b/c");
  EXPECT_EQ(path("C:/a") / R"(d:\b)", "D:/b");
  EXPECT_TRUE(path("C:/users/ME/x").is_within("C:/Users/me"));
  EXPECT_FALSE(path("C:/Users/merry").is_within("C:/Users/me"));
  EXPECT_FALSE(path(R"(bin\tool)").is_bare_name());
}

TEST_F(WindowsTest, FileUrisKnowDrivesAndShares) {
  EXPECT_EQ(link::path_of_file_uri("file:///c%3A/a%20b/%C3%A9"), "C:/a b/é");
  EXPECT_EQ(link::path_of_file_uri("file://nas/share/a"), "//nas/share/a");
  EXPECT_EQ(link::file_uri_of("C:/a b/é"), "file:///C:/a%20b/%C3%A9");
  EXPECT_EQ(link::file_uri_of("//nas/share/a"), "file://nas/share/a");
}

TEST_F(WindowsTest, AVariableIsReplacedAndUnsetInAnyCase) {
  set_variable("Replaced_One", "ours");
  set_variable("Unset_One", "ours");
  set_variable("interlude_input_key", "ours");
  const auto entries =
      environment_of({.environment = {{"REPLACED_one", "its"}}, .unset_variables = {"unset_one"}});
  EXPECT_THAT(*entries, ::testing::Contains("REPLACED_one=its"));
  EXPECT_THAT(*entries, ::testing::Not(::testing::Contains(::testing::EndsWith("=ours"))));
}

TEST_F(WindowsTest, ALongSecretIsKeptInPartsThatWindowsTakes) {
  const size_t before = credential_sizes().size();
  std::string secret;
  while (secret.size() < 9000) secret += concat(secret.size(), '\0');
  ASSERT_TRUE(secret_store::probe());
  ASSERT_TRUE(secret_store::store("test key", "A test", secret));
  ASSERT_TRUE(secret_store::store("TEST KEY", "A test", ""));
  EXPECT_EQ(*secret_store::load("test key"), secret);
  EXPECT_EQ(*secret_store::load("TEST KEY"), "");
  // Wine would take more.
  EXPECT_THAT(credential_sizes(), ::testing::Each(::testing::Le(2560U)));

  ASSERT_TRUE(secret_store::erase("TEST KEY"));
  ASSERT_TRUE(secret_store::store("test key", "A test", "short"));
  EXPECT_EQ(*secret_store::load("test key"), "short");
  EXPECT_EQ(credential_sizes().size(), before + 2);
  ASSERT_TRUE(secret_store::erase("test key"));
  EXPECT_EQ(*secret_store::load("test key"), std::nullopt);
  EXPECT_EQ(credential_sizes().size(), before);
}

TEST_F(WindowsTest, ANamedPipeIsTheUsersAloneAndGoesStale) {
  SystemSockets sockets(loop);
  std::unique_ptr<Stream> server;
  const auto accept = [&](std::unique_ptr<Stream> stream) { server = std::move(stream); };
  Result<Handle> listening = sockets.listen(at("socket"), accept);
  const auto client = sockets.connect(at("socket"));
  ASSERT_EQ(message_of(client), "(it succeeded)");
  send(**client, "hello");
  wait_until([&] { return server != nullptr; });
  Recording heard;
  heard.listen_to(*server);
  wait_until([&] { return heard.bytes == "hello"; });
  EXPECT_FALSE(sockets.listen(at("socket"), accept));

  const std::string name = content("socket");
  const Owned pipe =
      own(CreateFileW(to_utf16(name).c_str(), READ_CONTROL, 0, nullptr, OPEN_EXISTING, 0, nullptr));
  PACL list = nullptr;
  PSECURITY_DESCRIPTOR security = nullptr;
  GetSecurityInfo(pipe.get(), SE_KERNEL_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &list,
                  nullptr, &security);
  const Local<void> owned(security);
  EXPECT_THAT(users_in(list), ElementsAre(user_of(GetCurrentProcess()), L"S-1-5-18"));

  listening->reset();
  EXPECT_EQ(sockets.connect(at("socket")).error().reason, Reason::unavailable);
  EXPECT_EQ(sockets.connect(put("socket", name + "0")).error().reason, Reason::withdrawn);
  EXPECT_TRUE(sockets.listen(at("socket"), accept));
}

TEST_F(WindowsTest, ANewFileIsTheUsersAlone) {
  ASSERT_TRUE(files.write(at("tokens"), "text"));
  PACL list = nullptr;
  PSECURITY_DESCRIPTOR security = nullptr;
  GetNamedSecurityInfoW(windows_path(at("tokens")).c_str(), SE_FILE_OBJECT,
                        DACL_SECURITY_INFORMATION, nullptr, nullptr, &list, nullptr, &security);
  const Local<void> owned(security);
  EXPECT_THAT(users_in(list),
              ::testing::UnorderedElementsAre(user_of(GetCurrentProcess()), L"S-1-5-18"));
}

}  // namespace
}  // namespace interlude::native
