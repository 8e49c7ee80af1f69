#include "mcp/transport/http_failure.h"

#include <algorithm>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "link/url.h"
#include "rpc/framing.h"

namespace interlude::mcp {
namespace {

/// As JSON-RPC, OAuth, RFC 9457 and the common gateways write an error.
std::string words_of_error(json::Text error) {
  if (auto words = json::as_string(error)) return std::move(*words);
  if (const auto several = json::elements(error); !several.empty()) {
    return words_of_error(several.front());
  }
  for (const char* name :
       {"error_description", "message", "Message", "detail", "error", "errors", "msg", "title"}) {
    const json::Text member = json::member(error, name);
    if (std::string words = member.empty() ? "" : words_of_error(member); !words.empty()) {
      return words;
    }
  }
  return {};
}

std::string words_of_body(std::string_view body) {
  if (const auto error = json::validate(body)) return words_of_error(*error);
  body = trim(body);
  if (!body.starts_with('<')) return std::string(body);
  constexpr std::string_view opening = "<title>";
  const size_t title = body.find(opening);
  if (title == body.npos) return {};
  body.remove_prefix(title + opening.size());
  return std::string(body.substr(0, body.find('<')));
}

/// Any header may hold a secret, and so may the URL. Longest first, as one may hold another.
std::vector<std::string> what_may_be_secret(const HttpAddress& address, std::string_view token) {
  std::vector<std::string> values{std::string(token)};
  for (const auto& [name, value] : address.headers) {
    values.push_back(value);
    values.push_back(value.substr(value.find_last_of(" =") + 1));
  }
  if (const auto url = link::parse_url(address.url)) {
    for (const auto& [name, value] : link::decode_query(url->query)) values.push_back(value);
    for (const std::string_view pair : split(url->query, '&')) values.emplace_back(pair);
    for (const std::string_view segment : split(url->path, '/')) {
      if (segment.size() >= 16) values.emplace_back(segment);
    }
  }
  std::erase_if(values, [](const std::string& value) { return value.size() < 4; });
  std::ranges::sort(values, std::greater(), &std::string::size);
  return values;
}

/// The reason that the body of an HTTP error gives, or nothing. It may reach a model, so it is
/// short, and has neither a live link nor a credential that was sent to `address`.
SafeText stated_reason(std::string_view body, const HttpAddress& address, std::string_view token) {
  std::string words = words_of_body(body);
  // Far more than is shown, so that no secret is cut in two where it could be seen.
  words.resize(std::min(words.size(), 32 * limits::kibibyte));
  constexpr std::string_view hidden = "[hidden]";
  for (const std::string& secret : what_may_be_secret(address, token)) {
    for (size_t at = 0; (at = words.find(secret, at)) != words.npos; at += hidden.size()) {
      words.replace(at, secret.size(), hidden);
    }
  }
  return safe_text(safe_message(safe_log_line(words)), 300);
}

SafeText remedy_for(const HttpHead& head) {
  if (head.status == 401) return "check the credentials in its entry";
  if (head.status == 403) return "check that this account or key has access";
  if (head.status == 407) return "put the proxy's credentials in the proxy variable";
  if (head.status == 413) return "send less at a time";
  if (head.retry_after) {
    return concat("it asks you to try again in ",
                  std::chrono::ceil<std::chrono::seconds>(*head.retry_after).count(), " seconds");
  }
  if (head.status == 429 || head.status >= 500) return "try again later";
  return "check that its url is the MCP endpoint";
}

Cause cause_of(const HttpHead& head) {
  if (head.status == 429) return head.retry_after ? Cause::rate_limited_until : Cause::rate_limited;
  return head.status == 503 && head.retry_after ? Cause::unavailable_until : Cause::other;
}

}  // namespace

Failure transfer_failure(const Target& target, const Error& cause) {
  const bool broke_off = cause.reason == Reason::outcome_unknown;
  return {.error = {cause.reason,
                    concat(target.subject, broke_off ? " broke off: " : " cannot be reached: ",
                           cause.message, cause.message.ends_with('.') ? "" : ".")},
          .cause = broke_off                             ? Cause::broke_off
                   : cause.reason == Reason::unavailable ? Cause::not_sent
                                                         : Cause::other};
}

Failure status_failure(const Target& target, const HttpHead& head, std::string_view body,
                       std::string token) {
  // A gateway's 5xx does not say whether the server behind it had begun.
  const bool may_have_run = head.status >= 500;
  const bool is_page = media_type(head) == "text/html";
  const SafeText reason = stated_reason(body, std::get<HttpAddress>(target.address), token);

  Failure failure{.error = {may_have_run ? Reason::outcome_unknown : Reason::unavailable,
                            concat(target.subject, " answered HTTP ", head.status,
                                   is_page ? " with an HTML page" : "",
                                   reason.empty() ? "" : concat(" (", reason, ')'), "; ",
                                   remedy_for(head), ".")},
                  .cause = cause_of(head),
                  .http_status = head.status};

  std::string challenge = find_header(head.headers, "WWW-Authenticate").value_or("");
  const bool wants_scope = challenge.find("insufficient_scope") != challenge.npos;
  if (head.status == 401 || (head.status == 403 && wants_scope)) {
    failure.cause = Cause::unauthorized;
    failure.challenge = {head.status, std::move(challenge), std::move(token)};
  }
  return failure;
}

Failure content_failure(const Target& target, const HttpHead& head) {
  const std::string type = media_type(head);
  const SafeText content = type == "text/html" ? "an HTML page (content type text/html)"
                           : type.empty()      ? "no content type"
                                               : "the content type " + safe_text(type, 60);
  return {.error = {Reason::outcome_unknown,
                    concat(target.subject, " answered with ", content,
                           " instead of JSON or an event stream; check that its url is the MCP "
                           "endpoint, and that no sign-in page or proxy stands in the way.")},
          .http_status = head.status};
}

Failure size_failure(const Target& target) {
  return unreadable_answer(target.subject, rpc::message_too_large(limits::message_bytes));
}

Failure unanswered_failure(const Target& target) {
  return {{Reason::outcome_unknown,
           concat(target.subject,
                  " ended its response without an answer; check that its url is the MCP endpoint, "
                  "and see its own log.")},
          Cause::broke_off};
}

std::string media_type(const HttpHead& head) {
  const std::string value = find_header(head.headers, "Content-Type").value_or("");
  return ascii_lower(trim(std::string_view(value).substr(0, value.find_first_of(";,"))));
}

}  // namespace interlude::mcp
