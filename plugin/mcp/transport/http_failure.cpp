#include "mcp/transport/http_failure.h"

#include "core/text/strings.h"
#include "core/text/text.h"
#include "mcp/transport/stated_reason.h"
#include "rpc/framing.h"

namespace interlude::mcp {
namespace {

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
