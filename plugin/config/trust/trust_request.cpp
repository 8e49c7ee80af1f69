#include "config/trust/trust_request.h"

#include <algorithm>
#include <array>
#include <utility>

#include "config/format/document.h"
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

/// All of an entry and its inputs, for the user to read before trusting it: one value a line, as
/// plain text without JSON's escapes, and what it runs or connects to first.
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

SafeText name_of_users_entry(const Entry& entry) {
  return concat("your own ", quoted_name(entry.name), " (", entry.summary, ") of ",
                safe_text(entry.file));
}

SafeText notice_of_replacing(const std::optional<Entry>& replaced) {
  if (!replaced) return {};
  return concat("In this workspace it replaces ", name_of_users_entry(*replaced),
                ". If you decline, later calls go to your own.");
}

}  // namespace

TrustRequest::TrustRequest(Context context, Entry entry, const SafeText& caller,
                           Callback<void(Result<>)> done)
    : context_(std::move(context)), entry_(std::move(entry)), done_(std::move(done)) {
  Result<Handle> asked = context_.questions.ask(
      concat("trust", '\0', entry_.file, '\0', entry_.name, '\0', entry_.definition),
      {
          .server = entry_.name,
          .message = notice_of_replacing(context_.replaced),
          .subject = interaction::TrustSubject{safe_text(entry_.file), text_for_review(entry_)},
          .wait_time = context_.wait_time,
      },
      caller, [this](const interaction::Interaction& ended) { take_answer(ended); });
  if (!asked) {
    refuse(asked.error().message);
    return;
  }
  waiting_ = std::move(*asked);
  trust_listener_ = context_.trust.on_change([this] {
    if (context_.trust.trusts(entry_)) finish_soon({});
  });
}

void TrustRequest::take_answer(const interaction::Interaction& ended) {
  if (ended.state == interaction::State::unavailable) return refuse(ending_error(ended).message);
  if (ended.cause == interaction::Event::decline && context_.replaced) {
    // In this order, so that the call ends with these words before its server is exchanged.
    refuse(concat("Later calls go to your own. To change that, run `interlude trust ",
                  shell_word(entry_.name), "`."));
    return context_.declined.approve(entry_);
  }
  if (ended.state != interaction::State::completed) {
    return refuse("To start it, use it again and choose Trust.");
  }
  context_.trust.approve(entry_);
  (void)context_.declined.revoke({entry_.file, entry_.name});
  if (!context_.trust.trusts(entry_)) refuse("It is no longer in that file.");
}

void TrustRequest::refuse(const SafeText& remedy) {
  SafeText message = concat("The server ", quoted_name(entry_.name), " of ", safe_text(entry_.file),
                            " is not trusted");
  if (context_.replaced) {
    message += concat(", and the call was not sent to ", name_of_users_entry(*context_.replaced),
                      ", which it replaces");
  }
  finish_soon(Error{Reason::untrusted, concat(message, ". ", remedy)});
}

void TrustRequest::finish_soon(Result<> result) {
  trust_listener_.reset();
  waiting_ =
      context_.ports.clock.after({}, [done = done_, result = std::move(result)] { done(result); });
}

}  // namespace interlude::config
