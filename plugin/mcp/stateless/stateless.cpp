#include "mcp/stateless/stateless.h"

#include <algorithm>

#include "core/text/encoding.h"
#include "core/text/strings.h"
#include "mcp/revision.h"

namespace interlude::mcp {
namespace {

std::optional<std::string> mirrored_name(std::string_view method, json::Text params) {
  if (method == "resources/read") return json::string_member(params, "uri");
  if (method.starts_with("tasks/")) return json::string_member(params, "taskId");
  if (method != "tools/call" && method != "prompts/get") return std::nullopt;
  return json::string_member(params, "name");
}

}  // namespace

Handle StatelessSender::request(Connection& connection, std::string_view method, json::Text params,
                                Callback<void(const Response&)> done, Sending sending) const {
  const json::Text given = json::member(params, "_meta");
  const json::Text given_level = json::member(given, meta::log_level);
  const json::OwnedText all_meta =
      json::edited(given, {{meta::protocol_version, json::quote(stateless_revision)},
                           {meta::client_info, client_info_},
                           {meta::client_capabilities, capabilities_},
                           {meta::log_level, given_level.empty() ? log_level_ : given_level}});

  if (connection.kind() != Connection::Kind::stdio) {
    Headers& headers = sending.stateless_headers;
    headers.emplace_back("MCP-Protocol-Version", stateless_revision);
    headers.emplace_back("Mcp-Method", header_value(method));
    if (const auto name = mirrored_name(method, params)) {
      headers.emplace_back("Mcp-Name", header_value(*name));
    }
  }
  return connection.request(method, json::edited(params, {{"_meta", all_meta}}), std::move(done),
                            sending);
}

std::string header_value(std::string_view value) {
  constexpr std::string_view opening = "=?base64?";
  constexpr std::string_view closing = "?=";
  const bool is_plain = std::ranges::all_of(value, [](char c) { return c >= ' ' && c <= '~'; }) &&
                        trim(value).size() == value.size() &&
                        !(value.starts_with(opening) && value.ends_with(closing));
  return is_plain ? std::string(value) : concat(opening, base64(value), closing);
}

}  // namespace interlude::mcp
