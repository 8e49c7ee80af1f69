// Links are judged as text: no address in this file is looked up or connected to.
#include "link/policy.h"

#include <gtest/gtest.h>

#include "core/text/strings.h"
#include "support/fake_host.h"

namespace interlude::link {
namespace {

Judgement judged(std::string_view link, const Context& context = {}) {
  testing::FakeHost host;
  return judge(link, context, host);
}

/// "warn http private"
std::string ruling(std::string_view link, const Context& context) {
  const Judgement judgement = judged(link, context);
  std::string text(name_of(judgement.verdict));
  for (const Finding& finding : judgement.findings) text += concat(' ', finding.rule);
  return text;
}

void check_rulings(std::string_view scheme, std::string_view hosts, std::string_view from_local,
                   std::string_view from_public) {
  for (const std::string_view host : split(hosts, ' ')) {
    const std::string link = concat(scheme, "://", host, '/');
    EXPECT_EQ(ruling(link, {.from_public_server = false}), from_local) << link;
    EXPECT_EQ(ruling(link, {.from_public_server = true}), from_public) << link;
  }
}

TEST(Policy, PublicHostsNeedHttps) {
  // Each stands just outside a range or a name that has a rule of its own.
  constexpr std::string_view hosts =
      "a.example a.example. localhost.a.example 127.0.0.1.a.example a.notlocal internal.example "
      "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 "
      "169.253.255.255 169.255.0.0 172.15.255.255 172.32.0.0 192.167.255.255 192.169.0.0 "
      "223.255.255.255 [2001:db8::1] [fbff::] [fe7f::] [::ffff:203.0.113.1] "
      "[64:ff9b::203.0.113.1] [2002:cb00:7101::]";
  check_rulings("https", hosts, "allow", "allow");
  check_rulings("http", hosts, "block http", "block http");
}

TEST(Policy, LoopbackIsForLocalServers) {
  for (const char* const scheme : {"http", "https"}) {
    check_rulings(scheme,
                  "localhost LOCALHOST.:3000 a.localhost 127.0.0.1 127.255.255.255 0x7f.1 "
                  "ｌocalhost [::1] [::ffff:127.0.0.1]",
                  "allow", "block loopback");
  }
}

TEST(Policy, PrivateHostsWarnOrBlock) {
  constexpr std::string_view hosts =
      "10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 172.16.0.0 172.31.255.255 192.168.0.1 "
      "[fc00::] [fdff::1] [fec0::1] [::ffff:10.0.0.1] [64:ff9b::10.0.0.1] [64:ff9b:1::1] "
      "[2002:c0a8:1::] printer.local wiki.internal. nas.home.arpa router router.";
  check_rulings("https", hosts, "warn private", "block private");
  check_rulings("http", hosts, "block http private", "block http private");
}

TEST(Policy, SomeAddressesAreNeverAPage) {
  for (const auto& [hosts, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {"169.254.0.1 0xa9fe0001 [fe80::1] [febf::] [::ffff:169.254.0.1]", "block link_local"},
           {"0 0.0.0.0 0.1.2.3 [::] [::ffff:0:0]", "block unspecified"},
           {"224.0.0.1 239.255.255.255 [ff02::1]", "block multicast"},
           {"255.255.255.255 [::127.0.0.1] [::ffff:0:7f00:1] [2002:7f00:1::]", "block reserved"},
       }) {
    check_rulings("https", hosts, expected, expected);
  }
}

TEST(Policy, InternationalNamesWarnMildly) {
  check_rulings(
      "https",
      "münchen.de xn--mnchen-3ya.de faß.de tiếng-việt.vn 日本語.jp abcドメイン.jp 한국.kr "
      "пример.рф москва.com сахар.рф ελλάδα.gr مثال.example ☃.example",
      "warn international", "warn international");
  const Finding finding = judged("https://münchen.de").findings.at(0);
  EXPECT_EQ(finding.message, "The host xn--mnchen-3ya.de is the international name münchen.de.");
  EXPECT_FALSE(finding.strong);
}

TEST(Policy, LookAlikesWarnStronglyAndOnlyAsPunycode) {
  check_rulings("https",
                "\u0430pple.com p\u0430ypal.a.example g\u03BF\u03BFgle.com xn--80ak6aa92e.com "
                "сахар.com сахар.ελ \u0430pple.рф g\u0131thub.com \u0262oogle.com "
                "gi\u0307thub.com a.com\u2044b.example",
                "warn look_alike", "warn look_alike");
  const Finding finding = judged("https://\u0430pple.com").findings.at(0);
  EXPECT_EQ(finding.message,
            "The host xn--pple-43d.com mixes letters of different scripts, and may be posing as "
            "another site.");
  EXPECT_TRUE(finding.strong);
}

TEST(Policy, AllowHostsTurnsHttpAndPrivateBlocksIntoWarnings) {
  const Context context{.from_public_server = true,
                        .allow_hosts = {"A.Example.", "10.0.0.1", "fd00::1", "bücher.local",
                                        "localhost", "224.0.0.1"}};
  EXPECT_EQ(ruling("http://a.example:8080", context), "warn http");
  EXPECT_EQ(ruling("https://a.example", context), "allow");
  EXPECT_EQ(ruling("http://10.1", context), "warn http private");
  EXPECT_EQ(ruling("https://[fd00:0::1]", context), "warn private");
  EXPECT_EQ(ruling("https://xn--bcher-kva.local", context), "warn private international");

  EXPECT_EQ(ruling("http://b.a.example", context), "block http");
  EXPECT_EQ(ruling("http://me@a.example", context), "block user_info");
  EXPECT_EQ(ruling("ftp://a.example", context), "block scheme");
  EXPECT_EQ(ruling("http://localhost", context), "block loopback");
  EXPECT_EQ(ruling("https://224.0.0.1", context), "block multicast");
}

TEST(Policy, SinglesOutTheRegistrableDomain) {
  EXPECT_EQ(judged("https://bank.example.login.a.co.uk./").domain, "a.co.uk");
  EXPECT_EQ(judged("https://github.io").domain, "github.io");
  EXPECT_EQ(judged("https://203.0.113.1").domain, "203.0.113.1");
  EXPECT_EQ(judged("http://[::1]:80").domain, "[::1]");
}

TEST(Policy, ARefusalNamesTheRuleAndTheRemedyButNotTheLink) {
  EXPECT_EQ(judged("http://a.example/secret?secret").refusal("mail"),
            (Error{Reason::blocked,
                   "A link from \"mail\" was blocked by the rule \"http\". The connection to "
                   "a.example is plain http, which others can read; if you trust it, add "
                   "\"a.example\" to allowHosts in your Interlude settings."}));
}

TEST(Policy, TellsPublicServersFromOthers) {
  EXPECT_TRUE(is_public(*parse_url("http://mcp.example")));
  for (const char* const url : {"http://localhost", "https://10.0.0.1", "http://0.0.0.0:8000"}) {
    EXPECT_FALSE(is_public(*parse_url(url))) << url;
  }
}

}  // namespace
}  // namespace interlude::link
