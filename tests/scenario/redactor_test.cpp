#include "broker/records/redactor.h"

#include <gmock/gmock.h>

#include "core/json/json_text.h"
#include "core/text/encoding.h"

namespace interlude::broker {
namespace {

using ::testing::ContainsRegex;

TEST(Redactor, HidesWhatMustNotBeKeptAndLeavesItsInnocentNeighbour) {
  Redactor redactor;
  redactor.hide_secret("hunter2");
  redactor.hide_secret("x7");
  redactor.hide_values_in(R"({"hi":"Grüße \"an\" a/b","cvv":123,"text":"{\"owner\":\"Bertha\"}"})");
  redactor.hide_values_in(
      R"({"to":"ann@example.com","pin":48213,"type":"text","word":"port","also":"portal",)"
      R"("body":"Dear Ann,\nthe quarterly figures are attached","cut":"this one ends in the mid)");
  const std::pair<const char*, const char*> cases[] = {
      {"--name=xhunter2x", "--name=x[hidden]x"},
      {"sending to ann@example.com with 48213", "sending to [hidden] with [hidden]"},
      {"body: the quarterly figures ar...", "body: [hidden]..."},
      {"got this one ends in the middle", "got [hidden]dle"},
      {"port, transport, ports, text", "[hidden], transport, ports, text"},
      {"Open https://u:p@example.com/a/b?state=1 now", "Open [link to example.com] now"},
      {"at file:///srv/index.js:3", "at file:///srv/index.js:3"},
      {"  code: 'ENOENT',", "code: 'ENOENT',"},
      {"enter WDJB-MJHT there", "enter [hidden] there"},
      {"the code is ABCDEFGH.", "the code is [hidden]."},
      {"  \x1b[1mABCDEFGH\x1b[0m", "[hidden]"},
      {R"(got "Gr\u00fc\u00dfe \"an\" a\/b" here)", R"(got "[hidden]" here)"},
      {"q=Gr%C3%BC%C3%9Fe+%22an%22%20a%2Fb&n=1", "q=[hidden]&n=1"},
      {R"(see https:\/\/example.com\/a?scope=b+c%20d&state=1)", "see [link to example.com]"},
      {"next=https%3A%2F%2Fexample.com%2Fa%3Fstate%3D1", "next=[link to example.com]"},
      {R"("Enter this:\nWDJB-MJHT")", R"("Enter this: [hidden]")"},
      {"{ owner: 'Bertha' }", "{ owner: '[hidden]' }"},
      {"{ cvv: 123, lines: 123 }", "{ cvv: [hidden], lines: 123 }"},
      {"with x7 and x77", "with [hidden] and x77"},
      {"sent Bearer a1b2c3, access_token=abc", "sent Bearer [hidden], access_token=[hidden]"},
      {"bad token: expired, max_tokens=100", "bad token: expired, max_tokens=100"},
      {R"(C:\new\table is 100%25 c++)", R"(C:\new\table is 100%25 c++)"},
      {"2026-01-31T09:30:00Z open ENOENT after 123456 ms",
       "2026-01-31T09:30:00Z open ENOENT after 123456 ms"},
  };
  for (const auto& [line, kept] : cases) EXPECT_EQ(redactor.redact(line), kept);
}

TEST(Redactor, HidesAValueWhereverItStandsInBase64) {
  const std::string key = "sk-live-???~~~>>>123";
  const std::string body = "Grüße,\nthe figures are attached";
  Redactor redactor;
  redactor.hide_secret(key);
  redactor.hide_values_in(json::object_of({{"body", json::quote(body)}}));
  for (const auto encode : {base64, base64url}) {
    for (const std::string before : {"", ":", "a:", "ab:"}) {
      for (const std::string& value : {key, body}) {
        const std::string line = redactor.redact("sent " + encode(before + value));
        EXPECT_THAT(line, ContainsRegex("^sent .?.?.?.?\\[hidden\\].?.?.?.?$")) << before << value;
      }
      const std::string innocent = "sent " + encode(before + "what nobody told us");
      EXPECT_EQ(redactor.redact(innocent), innocent);
    }
  }
}

}  // namespace
}  // namespace interlude::broker
