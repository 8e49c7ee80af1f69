
#include "core/text/text.h"
#include "mcp/dialect/dialects.h"
#include "mcp/forms/form_schema.h"

namespace interlude::mcp {
namespace elicitation {

Result<std::variant<LinkDemand, FormDemand>> read_request(json::Text params) {
  const std::string mode = json::string_member(params, "mode").value_or("form");
  SafeText message = safe_message(json::string_member(params, "message").value_or(""));

  if (mode == "url") {
    auto url = json::string_member(params, "url");
    if (!url) return Error{Reason::invalid, "A URL elicitation needs a url, as a string."};
    return LinkDemand{
        .id = read_id(params).value_or(""), .url = std::move(*url), .message = std::move(message)};
  }
  if (mode != "form") return Error{Reason::invalid, "An elicitation's mode is form or url."};

  const json::Text schema = json::member(params, "requestedSchema");
  auto fields = read_requested_schema(schema);
  if (!fields) return Error{Reason::invalid, fields.error().message};
  return FormDemand{std::move(message), std::move(*fields), json::OwnedText(schema)};
}

// An error whose list is not all links is no refusal.
static std::optional<Refusal> read_refusal(const rpc::Answer& error) {
  if (error.error_code() != url_elicitation_required_code) return std::nullopt;

  Refusal refusal;
  const json::Text list = json::member(json::member(error.json, "data"), "elicitations");
  for (const json::Text params : json::elements(list)) {
    auto demand = read_request(params);
    auto* link = demand ? std::get_if<LinkDemand>(&*demand) : nullptr;
    if (!link) return std::nullopt;
    refusal.demands.push_back({.what = std::move(*link)});
    // One more than can be asked is enough to have the whole refused.
    if (refusal.demands.size() > limits::questions_per_server) break;
  }
  if (refusal.demands.empty()) return std::nullopt;
  return refusal;
}

std::optional<std::string> read_id(json::Text params) {
  const json::Text id = json::member(params, "elicitationId");
  return rpc::is_id(id) ? std::optional(rpc::id_key(id)) : std::nullopt;
}

json::OwnedText write_result(Consent consent, json::Text content) {
  switch (consent) {
    case Consent::accept: return json::object_of({{"action", R"("accept")"}, {"content", content}});
    case Consent::decline: return R"({"action":"decline"})";
    case Consent::cancel: break;
  }
  return R"({"action":"cancel"})";
}

static void answer(rpc::Reply& reply, Consent consent, json::Text content) {
  reply.result(write_result(consent, content));
}

}  // namespace elicitation

const Dialect elicitation_dialect{"elicitation/create", elicitation::read_request,
                                  elicitation::answer, elicitation::read_refusal};

}  // namespace interlude::mcp
