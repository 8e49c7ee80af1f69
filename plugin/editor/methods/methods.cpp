#include "editor/methods/methods.h"

#include <algorithm>
#include <utility>

#include "core/json/json.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "demo/demo.h"
#include "editor/methods/views.h"
#include "mcp/forms/form_schema.h"

namespace interlude::editor {
namespace {

/// Empty if it is absent, which names nothing and so gets that method's own error.
std::string text_param(json::Text params, std::string_view name) {
  return json::string_member(params, name).value_or("");
}

interaction::Id id_param(json::Text params) {
  return parse_unsigned(json::member(params, "id")).value_or(0);
}

Error unknown(const SafeText& what, const std::string& name) {
  return {Reason::invalid,
          concat("There is no ", what, " ", quoted_name(name), ". See docs/protocol.md.")};
}

void reply_with(rpc::Reply& reply, const Result<>& result) {
  result ? reply.result("null") : reply.error(result.error());
}

template <typename T>
Result<rpc::Answer> null_or_error(const Result<T>& result) {
  if (!result) return result.error();
  return rpc::Answer{.json = "null"};
}

std::optional<interaction::Choice> choice_named(std::string_view name) {
  using interaction::Choice;
  constexpr std::pair<std::string_view, Choice> choices[] = {
      {"open", Choice::open},      {"copy", Choice::open_myself}, {"submit", Choice::submit},
      {"trust", Choice::submit},   {"decline", Choice::decline},  {"dismiss", Choice::dismiss},
      {"cancel", Choice::dismiss}, {"retry", Choice::retry},      {"reopen", Choice::reopen}};
  for (const auto& [known, choice] : choices) {
    if (known == name) return choice;
  }
  return std::nullopt;
}

void answer_interaction(const MethodContext& context, json::Text params, rpc::Reply reply) {
  interaction::Interactions& interactions = context.broker.interactions();
  const std::string name = text_param(params, "choice");
  if (name == "paste") {
    return reply_with(reply, interactions.paste(id_param(params), text_param(params, "address")));
  }
  const auto choice = choice_named(name);
  if (!choice) return reply.error(unknown("choice", name));
  const auto values = mcp::read_form_values(json::member(params, "values"));
  reply_with(reply, interactions.answer(id_param(params), *choice, values));
}

void execute_command(const MethodContext& context, json::Text params, rpc::Reply reply) {
  const std::string command = text_param(params, "command");
  const std::vector<json::Text> known = json::elements(command_names);
  if (std::ranges::find(known, json::quote(command)) == known.end()) {
    return reply.error(unknown("command", command));
  }
  const auto choice = *choice_named(command.substr(command.find('.') + 1));
  interaction::Interactions& interactions = context.broker.interactions();

  const auto arguments = json::elements(json::member(params, "arguments"));
  if (!arguments.empty()) {
    return reply_with(reply, interactions.answer(parse_unsigned(arguments[0]).value_or(0), choice));
  }
  if (choice == interaction::Choice::retry) {
    context.broker.retry_all();
    context.place.retry_all();
    return reply.result("null");
  }

  std::vector<interaction::Id> waits;
  for (const interaction::Interaction* one : interactions.live()) {
    if (one->consented && !one->is_only_listed) waits.push_back(one->id);
  }
  for (const interaction::Id id : waits) (void)interactions.answer(id, choice);
  reply.result("null");
}

void check_form(const MethodContext& context, json::Text params, rpc::Reply reply) {
  std::vector<interaction::Field> fields;
  if (const auto schema = json::string_member(params, "schema")) {
    const auto valid = json::validate(*schema);
    if (!valid)
      return reply.error({Reason::invalid, "In `schema`, " + valid.error().message + "."});
    fields = mcp::read_input_schema(*valid);
  } else {
    const auto* asked = context.broker.interactions().find(id_param(params));
    if (!asked || !asked->form()) return reply.error({Reason::withdrawn, "That form has closed."});
    fields = asked->form()->fields;
  }

  const auto checked =
      interaction::check_form(fields, mcp::read_form_values(json::member(params, "values")));
  json::Object problems;
  for (const auto& [field, problem] : checked.problems) problems[field] = problem.str();
  reply.result(json::object_of(
      {{"problems", json::serialize(problems)},
       {"json", json::quote(problems.empty() ? mcp::write_form(fields, checked.values) : "{}")}}));
}

void list_servers(const MethodContext& context, json::Text, rpc::Reply reply) {
  reply.result(view_of_servers(context.broker));
}

void control_server(const MethodContext& context, json::Text params, rpc::Reply reply) {
  broker::Broker& broker = context.broker;
  const std::string server = text_param(params, "server");
  const std::string action = text_param(params, "action");
  if (action == "stop" || action == "restart") broker.stop(server);
  if (action == "stop") {
    const auto entry = broker.configuration().find(server);
    return entry ? reply.result("null") : reply.error(entry.error());
  }

  const bool starts = action == "start" || action == "restart";
  if (!starts && action != "signIn" && action != "signOut") {
    return reply.error(unknown("action", action));
  }
  context.requests.open(std::move(reply), [&](OpenRequests::Finish finish) {
    const auto done = [finish = std::move(finish)](const auto& result) {
      finish(null_or_error(result));
    };
    if (starts) return broker.connect(server, {}, done);
    return action == "signIn" ? broker.sign_in(server, done) : broker.sign_out(server, done);
  });
}

void read_log(const MethodContext& context, json::Text params, rpc::Reply reply) {
  const json::Array lines = json::array_of(context.broker.log_of(text_param(params, "server")));
  reply.result(json::object_of({{"lines", json::serialize(lines)}}));
}

void read_catalog(const MethodContext& context, json::Text params, rpc::Reply reply) {
  const std::string name = text_param(params, "kind");
  for (const broker::ListKind* kind : {&broker::tools, &broker::resources, &broker::prompts}) {
    if (kind->member != name) continue;
    return context.requests.open(std::move(reply), [&](OpenRequests::Finish finish) {
      const auto listed = [kind, finish = std::move(finish)](const auto& items) {
        if (!items) return finish(items.error());
        finish(rpc::Answer{.json = view_of_catalog(*kind, *items)});
      };
      return broker::list_all(context.broker, text_param(params, "server"), *kind, {}, listed);
    });
  }
  reply.error(unknown("kind of list", name));
}

void add_demo(const MethodContext& context, json::Text, rpc::Reply reply) {
  demo::add_server(context.broker.configuration(), context.host);
  reply.result(json::object_of(
      {{"server", json::quote(demo::server_name)}, {"tool", json::quote(demo::gated_tool)}}));
}

void add_server(const MethodContext& context, json::Text params, rpc::Reply reply) {
  context.requests.open(std::move(reply), [&](OpenRequests::Finish finish) {
    return context.broker.configuration().add_server(
        text_param(params, "name"), text_param(params, "target"),
        [finish = std::move(finish)](const Result<>& added) { finish(null_or_error(added)); });
  });
}

void list_importable(const MethodContext& context, json::Text, rpc::Reply reply) {
  json::Array sources;
  for (const config::Importable& source : context.broker.configuration().importable()) {
    json::Object view{{"tool", source.tool}, {"file", source.file}};
    view["servers"] = json::array_of(source.servers);
    sources.push_back(std::move(view));
  }
  reply.result(json::object_of({{"sources", json::serialize(sources)}}));
}

void import_servers(const MethodContext& context, json::Text params, rpc::Reply reply) {
  const auto servers = json::strings_at(json::parse_or_null(params), "servers");
  context.requests.open(std::move(reply), [&](OpenRequests::Finish finish) {
    return context.broker.configuration().import_servers(
        Path(text_param(params, "file")), servers,
        [finish = std::move(finish)](const Result<>& added) { finish(null_or_error(added)); });
  });
}

void list_approvals(const MethodContext& context, json::Text, rpc::Reply reply) {
  const auto approvals = context.broker.configuration().approvals();
  if (!approvals) return reply.error(approvals.error());
  json::Array views;
  for (const config::Approval& approval : *approvals) {
    views.push_back(json::Object{{"file", approval.file}, {"server", approval.server}});
  }
  reply.result(json::object_of({{"approvals", json::serialize(views)}}));
}

void revoke_approval(const MethodContext& context, json::Text params, rpc::Reply reply) {
  reply_with(reply, context.broker.configuration().revoke(
                        {Path(text_param(params, "file")), text_param(params, "server")}));
}

constexpr std::pair<std::string_view, Method> methods[] = {
    {"interlude/request", call_server},
    {"interlude/requestText", call_server_with_text},
    {"interlude/answer", answer_interaction},
    {"interlude/checkForm", check_form},
    {"interlude/servers", list_servers},
    {"interlude/control", control_server},
    {"interlude/log", read_log},
    {"interlude/catalog", read_catalog},
    {"interlude/demo", add_demo},
    {"interlude/addServer", add_server},
    {"interlude/importable", list_importable},
    {"interlude/import", import_servers},
    {"interlude/approvals", list_approvals},
    {"interlude/revoke", revoke_approval},
    {"workspace/executeCommand", execute_command},
};

}  // namespace

Method find_method(std::string_view name) {
  for (const auto& [known, method] : methods) {
    if (known == name) return method;
  }
  return nullptr;
}

}  // namespace interlude::editor
