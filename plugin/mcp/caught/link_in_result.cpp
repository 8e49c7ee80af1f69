#include "mcp/caught/link_in_result.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/limits.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "link/url.h"

namespace interlude::mcp {
namespace {

// Room for the longest link four times over, as some servers repeat it.
constexpr size_t longest_recognised_answer = 4 * limits::link_bytes;

/// Takes off what an SDK puts before the words that a tool threw.
std::string_view without_sdk_prefix(std::string_view text) {
  for (const std::string_view prefix :
       {"MCP error ", "Error calling tool ", "Error executing tool "}) {
    if (!text.starts_with(prefix)) continue;
    const size_t end = text.find(' ', prefix.size());
    if (end != text.npos && text[end - 1] == ':') text.remove_prefix(end + 1);
  }
  return text;
}

std::vector<std::string> answer_texts(const rpc::Answer& answer) {
  if (answer.is_error) return {answer.error_message()};
  std::vector<std::string> texts;
  for (const json::Text block : json::elements(json::member(answer.json, "content"))) {
    if (auto text = json::string_member(block, "text")) texts.push_back(std::move(*text));
  }
  return texts;
}

std::string string_at_path(json::Text value, std::string_view path) {
  if (path.empty()) return json::as_string(value).value_or("");
  const std::string_view name = path.substr(0, path.find('.'));
  path.remove_prefix(std::min(path.size(), name.size() + 1));
  for (const json::Member& member : json::members(value)) {
    if (name != "*" && !member.is(name)) continue;
    if (std::string found = string_at_path(member.value, path); !found.empty()) return found;
  }
  return {};
}

/// `text` is all of the answer's texts, and `object` the first of them if that is JSON.
std::optional<SignInLink> read_shape(const ResultShape& shape, std::string_view text,
                                     json::Text object) {
  const auto part = [&](std::string_view member) {
    return member.empty() ? std::string(text) : string_at_path(object, member);
  };
  if (!part(shape.member).starts_with(shape.start)) return std::nullopt;

  std::string words = part(shape.link_member);
  words.erase(0, words.find(shape.link_after));
  const auto links = links_in(words);
  if (links.empty()) return std::nullopt;

  SignInLink link{.url = std::string(links.front())};
  if (shape.has_code_in_words) link.device_code = safe_text(device_code_in(words));
  if (!shape.code_member.empty()) link.device_code = safe_text(part(shape.code_member));
  if (!is_device_code(link.device_code)) link.device_code = {};
  return link;
}

std::optional<LinkInResult> match_known_shape(const AnsweredCall& call, bool is_error) {
  const auto applies = [&](const ResultShape& shape) {
    return (shape.tool.empty() ? is_error : shape.tool == call.tool) &&
           (shape.server.empty() || shape.server == call.server);
  };
  const std::vector<std::string> texts = answer_texts(call.answer);
  if (texts.empty()) return std::nullopt;
  const std::string text = join(texts, "\n");
  const auto object = json::validate(without_sdk_prefix(texts.front()));
  for (const ResultShape& shape : result_shapes()) {
    if (!applies(shape)) continue;
    auto link = read_shape(shape, without_sdk_prefix(trim(text)), object ? *object : json::Text());
    if (link) return LinkInResult{.link = std::move(*link), .meaning = shape.meaning};
  }
  return std::nullopt;
}

std::optional<LinkInResult> match_unknown_error(json::Text error) {
  const std::string words = words_within(error);
  const auto links = links_in(words);
  const auto is_first = [&](std::string_view link) { return link == links.front(); };
  if (links.empty() || !std::ranges::all_of(links, is_first)) return std::nullopt;
  if (!is_authorization_request(links.front())) return std::nullopt;
  return LinkInResult{.link = {.url = std::string(links.front())}};
}

/// A tool that fetches a link may encode it anew before it names it in an error.
bool stands_in_arguments(std::string_view url, json::Text arguments) {
  const std::string words = words_within(arguments);
  return words.find(url) != words.npos ||
         link::percent_decode(words).find(link::percent_decode(url)) != words.npos;
}

}  // namespace

bool may_ask_for_browser(json::Text answer) {
  return answer.size() <= longest_recognised_answer && answer.contains("http");
}

std::optional<LinkInResult> find_link_in_result(const AnsweredCall& call) {
  const json::Text answer = call.answer.json;
  if (!may_ask_for_browser(answer)) return std::nullopt;
  const bool is_error = call.answer.has_failed();
  const auto names_tool = [&](const ResultShape& shape) { return shape.tool == call.tool; };
  if (!is_error && std::ranges::none_of(result_shapes(), names_tool)) return std::nullopt;

  auto found = match_known_shape(call, is_error);
  if (!found && is_error) found = match_unknown_error(answer);
  if (found && stands_in_arguments(found->link.url, call.arguments)) return std::nullopt;
  return found;
}

}  // namespace interlude::mcp
