#include "mcp/result_parts.h"

#include "core/text/strings.h"

namespace interlude::mcp {
namespace {

ResultPart part_of_block(json::Text block) {
  // An embedded resource has the same members, one level down.
  const json::Text resource = json::member(block, "resource");
  const json::Text holder = json::is_object(resource) ? resource : block;
  if (auto text = json::string_member(holder, "text")) return {std::move(*text)};

  ResultPart part{.mime_type = json::string_member(holder, "mimeType").value_or("")};
  std::vector<std::string> facts{json::string_member(block, "type").value_or("content"),
                                 json::string_member(holder, "uri").value_or(""), part.mime_type};
  std::erase(facts, "");
  part.base64 = json::member(holder, json::member(holder, "data").empty() ? "blob" : "data");
  if (!part.base64.empty()) facts.push_back(concat(part.base64.size() * 3 / 4 / 1024 + 1, " KiB"));
  part.text = concat('[', join(facts, ", "), ']');
  return part;
}

/// A prompt's message holds its block beside a role.
ResultPart part_of(json::Text element) {
  const auto role = json::string_member(element, "role");
  ResultPart part = part_of_block(role ? json::member(element, "content") : element);
  if (role) part.text.insert(0, concat(*role, ":\n"));
  return part;
}

}  // namespace

std::vector<ResultPart> parts_of(json::Text result) {
  std::vector<ResultPart> parts;
  bool has_list = false;
  for (const json::Member& member : json::members(result)) {
    if (!member.is("content") && !member.is("contents") && !member.is("messages")) continue;
    has_list |= json::is_array(member.value);
    for (const json::Text block : json::elements(member.value)) parts.push_back(part_of(block));
  }
  if (!parts.empty()) return parts;

  const json::Text structured = json::member(result, "structuredContent");
  if (!structured.empty()) return {{json::indented(structured)}};
  return has_list ? parts : std::vector<ResultPart>{{json::indented(result)}};
}

}  // namespace interlude::mcp
