#include "config/trust/review.h"

#include <algorithm>
#include <array>

#include "config/parse/document.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

/// A value can neither pose as further lines, nor push its own end out of sight with blanks.
std::string on_one_line(std::string_view text) {
  constexpr size_t longest_gap = 8;
  if (text.empty()) return "\"\"";
  std::string line;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t gap = std::min(text.find_first_not_of(' ', at), text.size()) - at;
    if (gap > longest_gap) {
      line += concat(" <", gap, " spaces> ");
      at += gap - 1;
    } else if (const size_t escape = std::string_view("\n\r\t").find(text[at]);
               escape != text.npos) {
      line += concat('\\', "nrt"[escape]);
    } else {
      line += text[at];
    }
  }
  return line;
}

void describe_value(std::string_view label, json::Text value, size_t depth, std::string& out) {
  constexpr size_t deepest = 4;
  const NamedValues members = named_values(value);
  const std::vector<json::Text> elements = json::elements(value);
  out += concat(std::string(2 * depth, ' '), label);
  if (depth == deepest || (members.empty() && elements.empty())) {
    out += concat(' ', on_one_line(json::as_string(value).value_or(std::string(value))), '\n');
    return;
  }
  out += '\n';
  for (const auto& [name, member] : members) {
    describe_value(on_one_line(name) + ':', member, depth + 1, out);
  }
  for (const json::Text element : elements) describe_value("-", element, depth + 1, out);
}

}  // namespace

SafeText text_for_review(const Entry& entry) {
  static constexpr std::array<std::string_view, 9> leading = {
      "command", "args", "url", "serverUrl", "httpUrl", "cwd", "env", "envFile", "headers"};
  NamedValues members = named_values(json::member(entry.definition, "server"));
  std::ranges::sort(members, {}, [](const auto& member) {
    return std::pair(std::ranges::find(leading, member.first), std::string_view(member.first));
  });
  if (const json::Text inputs = json::member(entry.definition, "inputs"); inputs != "[]") {
    members.emplace_back("inputs", inputs);
  }

  std::string text;
  for (const auto& [name, value] : members) describe_value(on_one_line(name) + ':', value, 0, text);
  if (!text.empty()) text.pop_back();
  return safe_verbatim(text);
}

}  // namespace interlude::config
