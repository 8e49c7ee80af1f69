#include "broker/records/redactor.h"

#include <gtest/gtest.h>

namespace interlude::broker {
namespace {

TEST(Redactor, HidesWhatMustNotBeKeptAndLeavesItsInnocentNeighbour) {
  Redactor redactor;
  redactor.hide_secret("hunter2");
  redactor.hide_values_in(
      R"({"to":"ann@example.com","pin":48213,"type":"text","word":"port","also":"portal",)"
      R"("body":"Dear Ann,\nthe quarterly figures are attached","cut":"this one ends in the mid)");
  const std::pair<const char*, const char*> cases[] = {
      {"--key=xhunter2x", "--key=x[hidden]x"},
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
      {"2026-01-31T09:30:00Z open ENOENT after 123456 ms",
       "2026-01-31T09:30:00Z open ENOENT after 123456 ms"},
  };
  for (const auto& [line, kept] : cases) EXPECT_EQ(redactor.redact(line), kept);
}

}  // namespace
}  // namespace interlude::broker
