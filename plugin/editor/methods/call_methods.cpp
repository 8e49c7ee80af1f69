#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "demo/demo.h"
#include "editor/methods/methods.h"
#include "editor/prompts/work_progress.h"
#include "editor/protocol/views.h"
#include "link/uri_template.h"
#include "mcp/dialect/user_interaction_tracker.h"

namespace interlude::editor {
namespace {

using protocol::ItemKind;

/// An object, or nothing.
Result<json::Text> payload_in(const std::optional<std::string>& text) {
  const Result<json::Text> payload = text ? json::validate(*text) : json::Text("null");
  if (!payload) {
    return Error{
        payload.error().reason,
        concat("The arguments cannot be sent: ", payload.error().message, ". Correct them.")};
  }
  if (*payload == "null") return json::Text();
  if (json::is_object(*payload)) return *payload;
  return Error{Reason::invalid, "The arguments have to be a JSON object."};
}

}  // namespace

Result<Handle> Methods::request(const protocol::RequestParams& params,
                                const Respond<rpc::Answer>& respond) {
  const std::string& method = params.method;
  if (method.empty() || method == "initialize" || method.starts_with("notifications/")) {
    return Error{Reason::invalid,
                 concat("Interlude holds the session, so ", quoted_name(method),
                        " is not yours to send. Send a request such as tools/list.")};
  }
  broker::Request request{params.server, method, json::OwnedText(params.params.value_or(""))};

  // The server's progress is passed on in each way that the editor asked for.
  std::unique_ptr<WorkProgress> work;
  if (params.work_done_token) {
    work = std::make_unique<WorkProgress>(peer_, params.work_done_token->json,
                                          safe_text(params.server), /*cancellable=*/false);
  }
  json::OwnedText token(json::member(json::member(request.params, "_meta"), "progressToken"));
  Callback<void(json::Text)> progress;
  if (work || !token.empty()) {
    progress = [this, work = std::move(work), server = params.server,
                token = std::move(token)](json::Text report) {
      if (work) work->report(mcp::read_progress(report));
      if (token.empty()) return;
      pass_notification(server, "notifications/progress",
                        json::edited(report, {{"progressToken", token}}));
    };
  }
  return broker_.request(std::move(request), {respond, std::move(progress)});
}

Result<Handle> Methods::request_text(const protocol::TextRequestParams& params,
                                     const Respond<protocol::TextOutcome>& respond) {
  const Result<json::Text> payload = payload_in(params.params);
  if (!payload) return payload.error();
  return request({params.server, params.method, *payload, params.work_done_token},
                 [respond](const Result<rpc::Answer>& answer) {
                   answer ? respond(text_outcome(*answer)) : respond(answer.error());
                 });
}

Result<Handle> Methods::run(const protocol::RunParams& params,
                            const Respond<protocol::Rendering>& respond) {
  const Result<json::Text> arguments = payload_in(params.arguments);
  if (!arguments) return arguments.error();

  const bool reads = params.kind == ItemKind::resources;
  const std::string name =
      reads && !arguments->empty() ? link::expand_template(params.name, *arguments) : params.name;
  const json::OwnedText payload =
      reads ? json::object_of({{"uri", json::quote(name)}})
            : json::object_of({{"name", json::quote(name)},
                               {"arguments", arguments->empty() ? "{}" : *arguments}});
  const char* const method = reads                            ? "resources/read"
                             : params.kind == ItemKind::tools ? "tools/call"
                                                              : "prompts/get";
  const auto answered = [this, respond, method, server = params.server, kind = params.kind,
                         name = params.name](const Result<rpc::Answer>& answer) {
    if (!answer) return respond(answer.error());
    history::Event event{ports_.clock.wall_time(), {},
                         safe_text(server),        method,
                         safe_text(name),          answer->has_failed() ? "error" : "ok"};
    respond(recent_results_.add({std::move(event), render(*answer, server, kind, name)}));
  };
  return request({params.server, method, payload, params.work_done_token}, answered);
}

Result<protocol::History> Methods::history(const protocol::Nothing&) {
  auto events = broker_.history();
  if (!events) return events.error();
  return recent_results_.among(std::move(*events));
}

Result<protocol::Rendering> Methods::result(const protocol::ResultParams& params) {
  return recent_results_.find(params.id);
}

Result<Handle> Methods::catalog(const protocol::CatalogParams& params,
                                const Respond<protocol::Catalog>& respond) {
  using Items = Result<std::vector<json::OwnedText>>;
  const broker::ListKind& kind = params.kind == ItemKind::tools     ? broker::tools
                                 : params.kind == ItemKind::prompts ? broker::prompts
                                                                    : broker::resources;
  auto work = std::make_unique<Handle>();
  const auto listed = [this, &work = *work, &kind, params, respond](const Items& items) {
    if (!items) return respond(items.error());
    const protocol::Catalog catalog = with_items({}, kind, *items);
    if (params.kind != ItemKind::resources || params.templates != true) return respond(catalog);

    // Many a server refuses this list in a way of its own, which is no reason to hide its
    // resources.
    const auto add_templates = [catalog, respond](const Items& templates) {
      respond(templates ? with_items(catalog, broker::resource_templates, *templates) : catalog);
    };
    work = broker::list_all(broker_, params.server, broker::resource_templates, {}, add_templates);
  };
  *work = broker::list_all(broker_, params.server, kind, {}, listed);
  return Handle::owning(std::move(work));
}

Result<protocol::Demo> Methods::add_demo(const protocol::Nothing&) {
  demo::add_server(broker_.configuration(), ports_.host);
  return protocol::Demo{demo::server_name, demo::gated_tool};
}

}  // namespace interlude::editor
