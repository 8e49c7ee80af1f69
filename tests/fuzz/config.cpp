// The input is a config file, an env file, a command line and a value with variables in it.
#include "config/format/env_file.h"
#include "config/format/shell_words.h"
#include "config/parse/contents.h"
#include "config/resolve/variables.h"
#include "fuzz/fuzz.h"
#include "support/fake_host.h"
#include "support/raw_json.h"

namespace interlude {
namespace {

template <typename T>
void check_error(const Result<T>& result) {
  require(result || is_fit_to_show(result.error().message), "an error is fit to show");
}

void check_config_file(std::string_view input, const Host& host) {
  auto document = config::Document::parse("/mcp.json", input);
  check_error(document);
  if (!document) {
    const auto plain = json::validate(input);
    require(document.error().message.starts_with("/mcp.json:"), "an error has its place");
    return require(!plain || !json::is_object(*plain) || valid_utf8(input) != input ||
                       input.size() > limits::message_depth,
                   "plain JSON is read");
  }

  for (const auto scope : {config::Entry::Scope::user, config::Entry::Scope::workspace}) {
    const auto contents = config::read_contents(*document, scope, "/project", host);
    for (const auto& sentences : {contents.problems, contents.remarks}) {
      for (const auto& it : sentences) require(is_fit_to_show(it), "a problem is fit to show");
    }
  }
  if (document->root().empty()) return;
  const std::string canonical = config::canonical(document->root());
  require(json::validate(canonical) && config::canonical(RawJson(canonical)) == canonical,
          "there is one canonical spelling");

  document->append(document->root(), "\"added\": 1");
  const auto saved = config::Document::parse("/mcp.json", document->bytes());
  require(saved && json::member(saved->root(), "added") == "1", "an edited file can be read");
}

}  // namespace

void fuzz(std::string_view input) {
  testing::FakeHost host;
  host.variables = {{"A", "${B}"}, {"B", ""}};
  check_config_file(input, host);
  check_error(config::parse_env_file("/.env", input));

  const auto line = config::split_command_line(input);
  check_error(line);
  require(!line || !line->words.empty(), "a command line has a program");

  const config::Variables variables{host, "/project", {"/project"}};
  const auto expanded = variables.expand(input);
  check_error(expanded);
  check_error(variables.expand_path(input));
  require(input.find_first_of("${") != input.npos || (expanded && *expanded == input),
          "text without variables stays as it is");
}

}  // namespace interlude
