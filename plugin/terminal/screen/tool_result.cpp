#include "terminal/screen/tool_result.h"

#include "core/text/strings.h"
#include "core/text/text.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {
namespace {

std::string block_text(json::Text block) {
  // An embedded resource has the same members, one level down.
  const json::Text resource = json::member(block, "resource");
  const json::Text holder = json::is_object(resource) ? resource : block;
  if (auto text = json::string_member(holder, "text")) return std::move(*text);

  std::vector<std::string> facts{json::string_member(block, "type").value_or("content")};
  for (const std::string_view name : {"uri", "mimeType"}) {
    if (auto fact = json::string_member(holder, name)) facts.push_back(std::move(*fact));
  }
  const bool has_bytes =
      !json::member(holder, "data").empty() || !json::member(holder, "blob").empty();
  return concat('[', join(facts, " "), has_bytes ? "; --json gives the data]" : "]");
}

Outcome server_error(const rpc::Answer& answer, std::string_view server, bool as_json) {
  return {.status = ExitStatus::failed,
          .output = as_json ? json::object_of({{"error", answer.json}}).as_line() : "",
          .complaint = concat(quoted_name(server), " answered with error ", answer.error_code(),
                              ": ", safe_text(answer.error_message()))};
}

}  // namespace

std::string result_text(json::Text result) {
  std::string out;
  const auto add = [&out](std::string_view text) {
    out += printable(text);
    if (!text.ends_with('\n')) out += '\n';
  };
  const json::Text content = json::member(result, "content");
  for (const json::Text block : json::elements(content)) add(block_text(block));
  if (!out.empty()) return out;

  const json::Text structured = json::member(result, "structuredContent");
  if (!structured.empty()) {
    add(json::indented(structured));
  } else if (!json::is_array(content)) {
    add(json::indented(result));
  }
  return out;
}

Outcome outcome_of(const Result<rpc::Answer>& answer, std::string_view server, bool as_json) {
  if (!answer) return failure(answer.error(), as_json);
  if (answer->is_error) return server_error(*answer, server, as_json);

  Outcome outcome{.output = as_json ? concat(answer->json, '\n') : result_text(answer->json)};
  if (json::member(answer->json, "isError") == "true") {
    outcome.status = ExitStatus::failed;
    outcome.complaint = "The tool reported an error.";
  }
  return outcome;
}

}  // namespace interlude::terminal
