#include "mcp/caught/link_in_result.h"

#include <algorithm>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/text/strings.h"
#include "support/raw_json.h"

namespace interlude::mcp {
namespace {

using testing::HasSubstr;
using testing::Not;
using enum LinkInResult::Meaning;

const std::string oauth_link =
    "https://id.example.com/authorize?response_type=code&client_id=c1&scope=a%20b&state=s1";
const std::string plain_link = "https://id.example.com/go/t0ken";
const std::string google_words =
    "**ACTION REQUIRED: Google Authentication Needed for Gmail**\n\nAuthorization URL: " +
    oauth_link + "\nMarkdown for hyperlink: [Click here](" + oauth_link + ")\n";
const std::string arcade_words =
    "⚠ Authorization required\n\n  To authorize:\n  1. Click this link: " + plain_link + "\n  2.";

std::string tool_result(const std::vector<std::string>& texts, bool is_error) {
  std::vector<json::OwnedText> blocks(texts.size());
  std::ranges::transform(texts, blocks.begin(), [](const std::string& text) {
    return json::object_of({{"type", R"("text")"}, {"text", json::quote(text)}});
  });
  return concat(R"({"content":)", json::list_of(blocks), is_error ? R"(,"isError":true})" : "}");
}

std::optional<LinkInResult> recognise_error(const std::string& text, RawJson arguments = "{}") {
  return find_link_in_result(
      {"any", "send", arguments, {false, RawJson(tool_result({text}, true))}});
}

struct Sample {
  std::string server;
  std::string tool;
  bool is_error;
  std::vector<std::string> texts;
  SignInLink link;
  LinkInResult::Meaning meaning = began_sign_in;

  std::string result() const { return tool_result(texts, is_error); }
};

/// One for each row of the table, in its order.
const std::vector<Sample> samples = {
    {"google_workspace", "start_google_auth", true, {google_words}, {oauth_link}},
    {"google_workspace",
     "send",
     true,
     {"Error calling tool 'send': " + google_words},
     {oauth_link},
     refused_before_running},
    {"MongoDB MCP Server",
     "find",
     true,
     {"You need to connect to a MongoDB instance before you can access its data.",
      "The user needs to finish their OIDC connection by opening '" + plain_link +
          "' in the browser and use the following user code: 'WDJB-MJHT'"},
     {plain_link, "WDJB-MJHT"},
     refused_before_running},
    {"firebase",
     "firebase_login",
     false,
     {"Please visit this URL to login: " + plain_link + "\nYour session ID is: 1A2B3"},
     {plain_link}},
    {"google-calendar",
     "manage-accounts",
     false,
     {R"({"status": "awaiting_authentication", "callback_url": "http://localhost:3500/cb", "auth_url": ")" +
      oauth_link + "\"}"},
     {oauth_link}},
    {"Feishu/Lark MCP Server",
     "im_v1_chat_list",
     true,
     {R"({"errorMessage":"Current user_access_token is invalid or expired","instruction":"Note: Ensure )"
      R"(the redirect URL (http://localhost:3000/callback) is configured.\nAuthorization URL:\n)" +
      oauth_link + R"(\nThis authorization link expires in 60 seconds."})"},
     {oauth_link}},
    {"Microsoft365MCP",
     "login",
     false,
     {R"({"error":"device_code_required","message":"To sign in, use a web browser to open the page )" +
      plain_link + R"( and enter the code QX7RT2LMA to authenticate.\nAfter login"})"},
     {plain_link, "QX7RT2LMA"}},
    {"cloudbase-mcp",
     "auth",
     false,
     {R"({"ok":true,"code":"AUTH_PENDING","auth_challenge":{"user_code":"WDJB-MJHT","verification_uri_complete":")" +
      plain_link + "\"}}"},
     {plain_link, "WDJB-MJHT"}},
    {"ArcadeMCP",
     "Gmail_Send",
     true,
     {arcade_words, R"({"authorization_url": ")" + plain_link + "\"}"},
     {plain_link},
     refused_before_running},
    {"reddit", "Reddit_Post", true, {arcade_words}, {plain_link}},
    {"reddit",
     "Reddit_Post",
     true,
     {R"({"llm_instructions": "Please show the following link to the end user", "authorization_url": ")" +
      plain_link + "\"}"},
     {plain_link}},
    {"composio",
     "COMPOSIO_MANAGE_CONNECTIONS",
     false,
     {R"({"data":{"results":{"slack":{"status":"active"},"gmail":{"status":"initiated","redirect_url":")" +
      plain_link + "\"}}}}"},
     {plain_link}},
    {"pipedream-connect",
     "CONFIGURE_COMPONENT",
     false,
     {"You need to connect your account to call this tool.\n\nPlease visit this URL:\n\n" +
      plain_link + "\n\nLet me know when you're done."},
     {plain_link}},
    {"m365-assistant",
     "authenticate",
     false,
     {"Authentication required. Please visit the following URL to authenticate with Microsoft: " +
      plain_link + "\n\nAfter authentication"},
     {plain_link}},
    {"microsoft-mcp",
     "authenticate_account",
     false,
     {R"({"instructions":"To authenticate a new Microsoft account:","step2":"Enter code: QX7RT2LMA",)"
      R"("device_code":"QX7RT2LMA","verification_url":")" +
      plain_link + "\"}"},
     {plain_link, "QX7RT2LMA"}},
    {"Kite MCP Server",
     "login",
     false,
     {"IMPORTANT: Please display this warning to the user before proceeding:\n\n[Login to Kite](" +
      plain_link + ")\n\nOr paste it into their browser: " + plain_link},
     {plain_link}},
};

TEST(LinkInResult, EveryRowHasASample) {
  EXPECT_EQ(samples.size(), result_shapes().size());
}

class ResultRow : public testing::TestWithParam<size_t> {
 protected:
  const Sample& row = samples[GetParam()];
};
INSTANTIATE_TEST_SUITE_P(Table, ResultRow, testing::Range<size_t>(0, samples.size()));

TEST_P(ResultRow, GivesItsLinkCodeAndMeaning) {
  const auto found =
      find_link_in_result({row.server, row.tool, "{}", {false, RawJson(row.result())}});
  ASSERT_TRUE(found);
  EXPECT_EQ(found->link, row.link);
  EXPECT_EQ(found->meaning, row.meaning);
}

TEST_P(ResultRow, IsNothingAsTheBodyOfAMail) {
  EXPECT_FALSE(find_link_in_result(
      {row.server, "read_mail", "{}", {false, RawJson(tool_result(row.texts, false))}}));
}

TEST_P(ResultRow, IsNothingWhenItsOwnToolQuotesIt) {
  const std::string quoting = tool_result(
      {"See https://example.com/help. The file says: " + join(row.texts, "\n")}, row.is_error);
  EXPECT_FALSE(find_link_in_result({row.server, row.tool, "{}", {false, RawJson(quoting)}}));
}

TEST_P(ResultRow, IsNothingWhenTheCallerGaveTheLink) {
  const std::string arguments = concat(R"({"a":[)", json::quote("cat " + row.link.url), "]}");
  EXPECT_FALSE(find_link_in_result(
      {row.server, row.tool, RawJson(arguments), {false, RawJson(row.result())}}));
}

TEST_P(ResultRow, NeverRunsTheCommandOfAShellAgain) {
  const auto found =
      find_link_in_result({"shell", "run", "{}", {false, RawJson(tool_result(row.texts, true))}});
  EXPECT_TRUE(!found || found->meaning == began_sign_in);
}

TEST_P(ResultRow, LeavesTheAgentNeitherLinkNorCode) {
  const std::string copy = without_link(RawJson(row.result()), row.link, "The user was asked.");
  EXPECT_TRUE(json::validate(copy));
  EXPECT_THAT(copy, HasSubstr("The user was asked."));
  EXPECT_THAT(copy, Not(HasSubstr("id.example.com")));
  EXPECT_THAT(copy, Not(testing::AnyOf(HasSubstr("WDJB"), HasSubstr("QX7R"))));
}

TEST(LinkInResult, ARefusalMayBeAJsonRpcError) {
  const std::string error = rpc::error_object(-32603, "MCP error -32603: " + google_words);
  const auto found =
      find_link_in_result({"google_workspace", "send", "{}", {true, RawJson(error)}});
  ASSERT_TRUE(found);
  EXPECT_EQ(found->meaning, refused_before_running);
}

TEST(LinkInResult, AnUnknownErrorNeedsOneLinkThatIsAnAuthorizationRequest) {
  for (const std::string& text :
       {"Sign in at " + oauth_link + ".", "(" + oauth_link + ")", "<" + oauth_link + ">",
        concat("[", oauth_link, "](", oauth_link, ")"), "**" + oauth_link + "**",
        json::object_of({{"url", json::quote(oauth_link)}}).str()}) {
    const auto found = recognise_error(text);
    ASSERT_TRUE(found) << text;
    EXPECT_EQ(found->link.url, oauth_link);
    EXPECT_EQ(found->meaning, began_sign_in);
  }
  EXPECT_FALSE(recognise_error("Sign in at " + plain_link));
  EXPECT_FALSE(recognise_error("https://id.example.com/?client_id=c1"));
  EXPECT_FALSE(recognise_error("https://id.example.com/?q=response_type%3Dcode%26client_id%3Dc1"));
  EXPECT_FALSE(recognise_error(oauth_link + " or " + plain_link));
}

TEST(LinkInResult, TheLinkOfAnUnknownErrorMayBeInItsData) {
  const std::string error =
      rpc::error_object(-32001, "Sign in.", json::object_of({{"url", json::quote(oauth_link)}}));
  EXPECT_TRUE(find_link_in_result({"any", "send", "{}", {true, RawJson(error)}}));
}

TEST(LinkInResult, TheCallersLinkIsKnownHoweverItIsSpelt) {
  EXPECT_FALSE(recognise_error(
      "Could not fetch " + oauth_link,
      R"({"url":"https:\/\/id.example.com\/authorize?response_type=code\u0026client_id=c1&scope=a b&state=s1"})"));
}

TEST(LinkInResult, ALargeAnswerIsNotRead) {
  EXPECT_FALSE(recognise_error(oauth_link + std::string(100'000, ' ')));
}

TEST(WithoutLink, FindsEverySpelling) {
  const SignInLink link{"https://a.example/x?b=1&c=%20"};
  for (const std::string spelling :
       {R"(https://a.example/x?b=1&c=%20)", R"(https:\/\/a.example\/x?b=1\u0026c=%20)",
        R"(https:\\/\\/a.example\\\/x?b\\u003d1\\\\u0026c=%20)",
        R"(https://a.example/x?b=1&amp;c=%20)",
        R"(https%3A%2F%2Fa.example%2Fx%3Fb%3D1%26c%3D%2520)"}) {
    EXPECT_EQ(without_link(RawJson(R"({"structuredContent":{"u":["at )" + spelling + R"(."]}})"),
                           link, "Asked"),
              R"({"structuredContent":{"u":["at Asked."]}})");
  }
}

TEST(WithoutLink, KeepsOtherBytesAndNestedJsonWhole) {
  EXPECT_EQ(
      without_link(
          R"({"n": 1.0e2, "id": 123456, "s": "\ud800\/", "t": "{\"u\":\"https://a.example\"} 123456"})",
          {"https://a.example", "123456"}, R"(Ask "mail".)"),
      R"({"n": 1.0e2, "id": 123456, "s": "\ud800\/", "t": "{\"u\":\"Ask mail.\"} [code withheld]"})");
}

}  // namespace
}  // namespace interlude::mcp
