// The input is a server's stderr, the text of its answer, and that answer itself if it is JSON.
#include "core/text/strings.h"
#include "fuzz/fuzz.h"
#include "mcp/caught/link_in_result.h"
#include "mcp/caught/logged_link.h"
#include "support/raw_json.h"

namespace interlude {
namespace {

void check_link(const mcp::SignInLink& link) {
  require(link.url.starts_with("http") && link.url.find_first_of(" \"\n\x1B") == link.url.npos,
          "a link is one word");
  require(link.device_code.empty() || mcp::is_device_code(link.device_code),
          "a code is fit to show");
}

void check_answer(const mcp::AnsweredCall& call) {
  const auto found = mcp::find_link_in_result(call);
  if (!found) return;
  check_link(found->link);
  require(found->meaning == mcp::LinkInResult::Meaning::began_sign_in || !call.server.empty(),
          "only a named server's call is sent again");

  const std::string copy = mcp::without_link(call.answer.json, found->link, "\"Asked.\" ");
  require(static_cast<bool>(json::validate(copy)), "an agent's copy is JSON");
  for (const std::string& secret : {found->link.url, found->link.device_code.str()}) {
    for (const json::Text string : mcp::strings_within(RawJson(copy))) {
      require(secret.empty() || json::as_string(string).value_or("").find(secret) == secret.npos,
              "an agent's copy has neither link nor code");
    }
  }

  const std::string arguments = concat("{\"url\":", json::quote(found->link.url), '}');
  require(!mcp::find_link_in_result({call.server, call.tool, RawJson(arguments), call.answer}),
          "the caller's own link never counts");
}

}  // namespace

void fuzz(std::string_view input) {
  mcp::LoggedLinkReader reader;
  for (const std::string_view line : split(input, '\n')) {
    if (const auto link = reader.take_line(line)) check_link(*link);
  }

  const std::string content = concat(R"({"content":[{"text":)", json::quote(input), "}]");
  const std::string result = content + '}';
  const std::string error = content + R"(,"isError":true})";
  require(
      !mcp::find_link_in_result({"google_workspace", "read_mail", "{}", {false, RawJson(result)}}),
      "what another tool has read asks nothing");
  for (const mcp::ResultShape& shape : mcp::result_shapes()) {
    check_answer(
        {shape.server, shape.tool, "{}", {false, RawJson(shape.tool.empty() ? error : result)}});
  }
  if (const auto answer = json::validate(input)) {
    check_answer({"", "login", "{}", {false, *answer}});
    check_answer({"", "login", "{}", {true, *answer}});
  }
}

}  // namespace interlude
