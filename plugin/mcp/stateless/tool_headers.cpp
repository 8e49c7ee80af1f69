#include "mcp/stateless/tool_headers.h"

#include <algorithm>
#include <cmath>

#include "core/text/encoding.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "mcp/stateless/stateless.h"

namespace interlude::mcp {
namespace {

constexpr std::string_view header_mark = "x-mcp-header";

bool is_mirrorable(json::Text type) {
  if (!json::is_array(type)) {
    const auto name = json::as_string(type);
    return name == "string" || name == "integer" || name == "boolean";
  }
  return std::ranges::all_of(json::elements(type), [](json::Text one) {
    return json::is_string(one) && (one == R"("null")" || is_mirrorable(one));
  });
}

/// Collects the marks of one input schema. `problem` is set if any breaks a rule.
struct MarkFinder {
  std::vector<ToolHeaders::Mirror> found;
  std::string_view problem;
  std::vector<std::string> path;

  /// `reachable` while only `properties` lead here.
  void visit(json::Text schema, bool reachable) {
    if (!schema.contains(header_mark)) return;
    for (const json::Text element : json::elements(schema)) visit(element, false);
    for (const json::Member& member : json::members(schema)) {
      if (member.is(header_mark)) {
        take(schema, member.value, reachable && !path.empty());
      } else if (member.is("properties")) {
        visit_properties(member.value, reachable);
      } else if (!member.is("default") && !member.is("examples") && !member.is("const")) {
        visit(member.value, false);
      }
    }
  }

  void visit_properties(json::Text properties, bool reachable) {
    for (const json::Member& property : json::members(properties)) {
      path.push_back(json::as_string(property.key).value_or(""));
      visit(property.value, reachable);
      path.pop_back();
    }
  }

  void take(json::Text schema, json::Text mark, bool reachable) {
    constexpr size_t most_marks = 100;
    const std::string name = json::as_string(mark).value_or("");
    const std::string header = "Mcp-Param-" + name;
    const auto is_same = [&](const auto& other) {
      return equal_ignoring_case(other.header, header);
    };
    if (!reachable) problem = "stands on something other than a plain property";
    if (!is_header_name(name)) problem = "is no valid header name";
    if (!is_mirrorable(json::member(schema, "type"))) problem = "is on a type that cannot be sent";
    if (std::ranges::any_of(found, is_same)) problem = "is used twice";
    if (found.size() >= most_marks) problem = "is used more than 100 times";
    if (problem.empty()) found.push_back({header, path});
  }
};

std::optional<std::string> mirrored_text(json::Text value) {
  if (value == "true" || value == "false") return std::string(value);
  const auto number = json::as_number(value);
  if (!number) return json::as_string(value);
  constexpr double safe_integers = 9007199254740992.0;
  const bool is_whole = std::abs(*number) < safe_integers && *number == std::floor(*number);
  return is_whole ? std::to_string(static_cast<int64_t>(*number)) : std::string(value);
}

}  // namespace

std::optional<json::OwnedText> ToolHeaders::learn(
    json::Text page, const Callback<void(std::string_view)>& rejected) {
  constexpr size_t most_tools = 10'000;
  if (mirrors_.empty() && !page.contains(header_mark)) return std::nullopt;
  if (mirrors_.size() > most_tools) mirrors_.clear();

  const std::vector<json::Text> tools = json::elements(json::member(page, "tools"));
  std::vector<json::OwnedText> kept;
  for (const json::Text tool : tools) {
    const std::string name = json::string_member(tool, "name").value_or("");
    MarkFinder marks;
    marks.visit(json::member(tool, "inputSchema"), true);
    mirrors_.erase(name);
    if (!marks.problem.empty()) {
      rejected(concat("Interlude hides the tool ", quoted_name(name), ": its ", header_mark, " ",
                      marks.problem, "."));
      continue;
    }
    kept.emplace_back(tool);
    if (!marks.found.empty()) mirrors_.emplace(name, std::move(marks.found));
  }
  if (kept.size() == tools.size()) return std::nullopt;
  return json::edited(page, {{"tools", json::list_of(kept)}});
}

Headers ToolHeaders::headers_for(json::Text params) const {
  if (mirrors_.empty()) return {};
  const auto tool = mirrors_.find(json::string_member(params, "name").value_or(""));
  if (tool == mirrors_.end()) return {};

  Headers headers;
  const json::Text arguments = json::member(params, "arguments");
  for (const Mirror& mirror : tool->second) {
    json::Text value = arguments;
    for (const std::string& property : mirror.path) value = json::member(value, property);
    if (const auto text = mirrored_text(value)) {
      headers.emplace_back(mirror.header, header_value(*text));
    }
  }
  return headers;
}

}  // namespace interlude::mcp
