#include "mcp/caught/sign_in_link.h"

#include <algorithm>

#include "core/text/strings.h"
#include "link/url.h"

namespace interlude::mcp {
namespace {

bool is_code_character(char c) {
  return (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-';
}

/// How much of `text`, which starts with a link, is that link.
size_t link_length(std::string_view text) {
  size_t length = 0;
  for (int open_brackets = 0; length < text.size(); ++length) {
    const auto c = static_cast<unsigned char>(text[length]);
    if (c <= ' ' || c >= 0x7F || std::string_view("\"<>`\\").find(text[length]) != text.npos) break;
    if (c == '(' || c == '[') ++open_brackets;
    if ((c == ')' || c == ']') && --open_brackets < 0) break;
  }
  return text.substr(0, length).find_last_not_of(".,;:!?'*") + 1;
}

void collect_strings(json::Text value, std::vector<json::Text>& strings) {
  if (json::is_string(value)) strings.push_back(value);
  for (const json::Text element : json::elements(value)) collect_strings(element, strings);
  for (const json::Member& member : json::members(value)) {
    strings.push_back(member.key);
    collect_strings(member.value, strings);
  }
}

}  // namespace

std::vector<std::string_view> links_in(std::string_view text) {
  std::vector<std::string_view> links;
  for (size_t at = text.find("http"); at != text.npos; at = text.find("http")) {
    text.remove_prefix(at);
    const bool is_link = text.starts_with("http://") || text.starts_with("https://");
    const size_t length = is_link ? link_length(text) : 1;
    if (length > std::string_view("https://").size()) links.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return links;
}

std::string query_value(std::string_view url, std::string_view name) {
  const size_t query = url.find('?');
  if (query == url.npos) return {};
  url.remove_prefix(query + 1);
  for (auto& [key, value] : link::decode_query(url.substr(0, url.find('#')))) {
    if (key == name) return std::move(value);
  }
  return {};
}

bool is_authorization_request(std::string_view url) {
  return !query_value(url, "response_type").empty() && !query_value(url, "client_id").empty();
}

bool is_sign_in(const SignInLink& link) {
  return !link.device_code.empty() || is_authorization_request(link.url);
}

bool stands_in(json::Text text, const SignInLink& link) {
  // The page for a device code is the same for everybody, and manuals name it.
  if (!link.device_code.empty()) return text.contains(link.device_code.str());

  // From the end, where a link differs from others of its kind.
  for (std::string_view rest = link.url; !rest.empty();) {
    const size_t mark = rest.find_last_of("/&='+");
    if (!text.contains(rest.substr(mark + 1))) return false;
    rest = rest.substr(0, mark == rest.npos ? 0 : mark);
  }
  return true;
}

bool is_device_code(std::string_view word) {
  constexpr size_t shortest = 6;
  constexpr size_t longest = 16;
  return word.size() >= shortest && word.size() <= longest && !word.starts_with('-') &&
         !word.ends_with('-') && std::ranges::all_of(word, is_code_character);
}

std::string_view device_code_in(std::string_view text) {
  const std::string lower = ascii_lower(text);
  for (size_t at = lower.find("code"); at != lower.npos; at = lower.find("code", at + 1)) {
    std::string_view rest = text.substr(at + 4);
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n:=*`\"'([")));
    if (rest.starts_with("is ") || rest.starts_with("is: ")) rest.remove_prefix(rest.find(' ') + 1);
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n.,*`\"')]"));
    if (is_device_code(word)) return word;
  }
  return {};
}

std::vector<json::Text> strings_within(json::Text value) {
  std::vector<json::Text> strings;
  collect_strings(value, strings);
  return strings;
}

std::string words_within(json::Text value) {
  std::string words;
  for (const json::Text quoted : strings_within(value)) {
    const std::string text = json::as_string(quoted).value_or("");
    const auto nested = json::validate(text);
    const bool is_container = nested && (json::is_object(*nested) || json::is_array(*nested));
    words += is_container ? words_within(*nested) : text + '\n';
  }
  return words;
}

}  // namespace interlude::mcp
