#include "mcp/dialect/recognised_result.h"

#include <algorithm>

#include "core/limits.h"
#include "core/strings.h"

namespace interlude::mcp {
namespace {

constexpr size_t longest_recognised_answer = 64 * limits::kibibyte;

std::string answer_text(const rpc::Answer& answer) {
  if (answer.is_error) return answer.error_message();
  std::vector<std::string> texts;
  for (const json::Text block : json::elements(json::member(answer.json, "content"))) {
    if (auto text = json::string_member(block, "text")) texts.push_back(std::move(*text));
  }
  return join(texts, "\n");
}

void replace_every(std::string& text, std::string_view old, std::string_view with) {
  if (old.empty()) return;
  for (size_t at = text.find(old); at != text.npos; at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
}

}  // namespace

std::optional<RecognisedResult> recognise_result(const AnsweredCall& call) {
  const json::Text answer = call.answer.json;
  if (answer.size() > longest_recognised_answer || answer.find("http") == answer.npos) return {};
  const bool is_error = call.answer.is_error || json::member(answer, "isError") == "true";
  const std::string text = answer_text(call.answer);
  const auto links = links_in(text);
  if (links.empty() || call.arguments.find(links.front()) != text.npos) return {};

  RecognisedResult found{.link = {.url = std::string(links.front())}};
  const auto object = json::validate(text);
  const auto says = [&](std::string_view name, std::string_view value) {
    return object && json::string_member(*object, name) == value;
  };
  if (is_error && call.server == "google_workspace" &&
      text.find("**ACTION REQUIRED: Google Authentication Needed") != text.npos) {
    found.meaning = RecognisedResult::Meaning::refused_before_running;
    return found;
  }
  if (call.tool == "manage-accounts" && says("status", "awaiting_authentication")) return found;
  if (call.tool == "login" && says("error", "device_code_required")) {
    found.link.device_code = device_code_in(text);
    return found;
  }
  if (is_error && links.size() == 1 && is_authorization_request(links.front())) return found;
  return {};
}

std::string without_link(json::Text answer, const SignInLink& link, std::string_view sentence) {
  std::string copy = json::with_sound_strings(answer);
  const std::string quoted = json::quote(sentence);
  replace_every(copy, link.url, quoted.substr(1, quoted.size() - 2));
  replace_every(copy, link.device_code, "[code withheld]");
  return copy;
}

}  // namespace interlude::mcp
