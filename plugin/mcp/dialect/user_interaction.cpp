#include "core/text/text.h"
#include "mcp/dialect/dialects.h"

namespace interlude::mcp {
namespace user_interaction {
namespace {

constexpr int no_consent = -32099;

/// The proposal nests the link in a request and not in an error, and servers mix the two up.
json::Text flat_or_nested(json::Text object, std::string_view name) {
  const json::Text nested = json::member(json::member(object, "interaction"), name);
  return nested.empty() ? json::member(object, name) : nested;
}

Result<std::variant<LinkDemand, FormDemand>> read_request(json::Text params) {
  const json::Text id = flat_or_nested(params, "id");
  auto url = json::as_string(flat_or_nested(params, "url"));
  if (json::as_string(flat_or_nested(params, "type")) != "ua") {
    return Error{Reason::invalid, "The only interaction type that was declared is \"ua\"."};
  }
  if (!rpc::is_id(id) || !url)
    return Error{Reason::invalid, "An interaction needs an id and a url."};

  json::Text message = flat_or_nested(params, "message");
  if (json::is_object(message)) message = json::member(message, "text");
  return LinkDemand{.id = rpc::id_key(id),
                    .url = std::move(*url),
                    .message = safe_message(json::as_string(message).value_or("")),
                    .is_trackable = true};
}

std::optional<Refusal> read_refusal(const rpc::Answer& error) {
  if (error.error_code() != interaction_required_code) return std::nullopt;
  auto link = read_request(json::member(error.json, "data"));
  if (!link) return std::nullopt;
  return Refusal{.demands = {{.what = std::get<LinkDemand>(std::move(*link))}}};
}

void answer(rpc::Reply& reply, Consent consent, json::Text) {
  if (consent == Consent::accept) return reply.result("{}");
  reply.error(no_consent, "User did not consent to the interaction.");
}

}  // namespace
}  // namespace user_interaction

const Dialect user_interaction_dialect{"interaction/create", user_interaction::read_request,
                                       user_interaction::answer, user_interaction::read_refusal};

}  // namespace interlude::mcp
