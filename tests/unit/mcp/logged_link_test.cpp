#include "mcp/caught/logged_link.h"

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/text/strings.h"

namespace interlude::mcp {
namespace {

using Links = std::vector<SignInLink>;

const std::string request = "https://id.example.com/authorize?response_type=code&client_id=c1";
const std::string page = "https://id.example.com/login/device";

Links read_log(const std::string& log) {
  LoggedLinkReader reader;
  Links links;
  for (const std::string_view line : split(log, '\n')) {
    if (auto link = reader.take_line(line)) links.push_back(std::move(*link));
  }
  return links;
}

TEST(LoggedLink, FindsAnAuthorizationRequestAsServersPrintIt) {
  for (
      const std::string& log : {
          "Please visit this URL to authenticate: " + request + "\r",
          "[7] Please authorize this client by visiting:\n" + request + "\n",
          "👉 " + request,
          "Sign in (" + request + ").",
          "Visit '" + request + "', then come back",
          "\x1B[34m\x1B[4m" + request + "\x1B[24m\x1B[39m",
          "\x1B]8;;" + request + "\x1B\\Sign in\x1B]8;;\x1B\\",
          std::string(
              R"(INFO {"msg":"visit:\nhttps:\/\/id.example.com\/authorize?response_type=code\u0026client_id=c1"})"),
          "level=INFO msg=\"visit " + request + "\" pid=7",
      }) {
    EXPECT_EQ(read_log(log), (Links{{request}})) << log;
  }
}

TEST(LoggedLink, FindsAPageAndItsCodeAsServersPrintThem) {
  for (const std::string& log : {
           "To sign in, use a web browser to open the page " + page +
               " and enter the code WDJB-MJHT to authenticate.",
           "[7] To authorize this client, visit:\n[7]   " + page +
               "\n[7] \n[7] And enter the code: WDJB-MJHT",
           "! First copy your one-time code: \x1B[1mWDJB-MJHT\x1B[0m\nOpen this URL to continue: " +
               page,
           "Open the following URL:\n\n" + page + "\n\nThen enter the code:\n\n    WDJB-MJHT\n",
           "1. Open " + page + " in your browser\n2. Paste the code: WDJB-MJHT  (already copied)",
           "URL:  " + page + "\nCode:  WDJB-MJHT",
           R"({"verification_uri":")" + page + R"(","user_code":"WDJB-MJHT"})",
       }) {
    EXPECT_EQ(read_log(log), (Links{{page, "WDJB-MJHT"}})) << log;
  }
}

TEST(LoggedLink, AnyPageWillDoForACodeThatIsToBeEntered) {
  EXPECT_EQ(read_log("Go to https://example.com/pair and enter code QXRTLMABC."),
            (Links{{"https://example.com/pair", "QXRTLMABC"}}));
}

TEST(LoggedLink, ALinkThatHoldsItsCodeIsGivenOnce) {
  const std::string complete = page + "?user_code=WDJB-MJHT";
  EXPECT_EQ(read_log("To authorize, visit: " + complete + "\n  and enter code: WDJB-MJHT"),
            (Links{{complete, "WDJB-MJHT"}}));
}

TEST(LoggedLink, ASignInThatIsNotOAuthMustBeAskedFor) {
  for (const std::string url :
       {"http://localhost:3333/auth", "https://example.com/login?ticket=7"}) {
    EXPECT_EQ(read_log("To sign in, visit:\n" + url), (Links{{url}}));
    EXPECT_EQ(read_log("GET " + url + " 200"), Links());
  }
}

TEST(LoggedLink, OrdinaryLogsAskNothing) {
  for (const std::string& log : std::vector<std::string>{
           "Listening on http://localhost:3000/mcp",
           "Authentication failed. Visit https://example.com/docs/authentication for help.",
           "To authenticate, visit https://example.com/settings/tokens and make a token.",
           "POST https://id.example.com/oauth2/devicecode failed\n  code: 'ENOTFOUND'",
           "GET https://api.example.com/v1/me/player/devices\nerror code: RATE-LIMITED",
           "npm error code ETARGET\nnpm error Visit https://example.com/help",
           "If the browser does not open, visit: " + request + "&state=[REDACTED]",
           R"(sent {"jsonrpc":"2.0","result":{"text":"Sign in: )" + request + "\"}}",
           "Visit " + page + "\n1\n2\n3\n4\n5\n6\nEnter the code WDJB-MJHT",
           "\x1B[",
       }) {
    EXPECT_EQ(read_log(log), Links()) << log;
  }
}

}  // namespace
}  // namespace interlude::mcp
