#include <algorithm>

#include "broker/listing.h"
#include "core/json/json.h"
#include "terminal/commands/commands.h"
#include "terminal/commands/servers/argument_pairs.h"

namespace interlude::terminal {
namespace {

/// This command starts nothing, so "stopped" would say nothing.
const char* readiness_of(const broker::Broker& broker, const config::Entry& entry) {
  if (entry.disabled) return "disabled";
  if (entry.problem) return "broken";
  return broker.status(entry).state == broker::ServerStatus::State::untrusted ? "untrusted"
                                                                              : "ready";
}

Outcome list_servers(Session& session) {
  broker::Broker& broker = session.broker();
  const config::Configuration& configuration = broker.configuration();

  const std::vector<SafeText> problems = session.config_problems();
  const bool unreadable = configuration.entries().empty() && !problems.empty();

  json::Array servers;
  Rows rows;
  std::vector<SafeText> complaints = problems;
  for (const config::Entry& entry : configuration.entries()) {
    const char* const state = readiness_of(broker, entry);
    const char* const scope = entry.scope == config::Entry::Scope::workspace ? "workspace" : "user";
    json::Object server{{"name", entry.name},
                        {"state", state},
                        {"scope", scope},
                        {"file", valid_utf8(entry.file)},
                        {"remote", entry.is_remote},
                        {"summary", entry.summary}};
    if (entry.problem && !entry.disabled) {
      server["problem"] = entry.problem->message.str();
      if (std::ranges::count(complaints, entry.problem->message) == 0) {
        complaints.push_back(entry.problem->message);
      }
    }
    servers.emplace_back(std::move(server));
    rows.push_back({safe_text(entry.name), state, scope, entry.summary});
  }

  if (rows.empty() && !unreadable && !session.flags().json) {
    session.console().say(
        concat("There are no servers yet. `interlude add` and `interlude import` put them in ",
               safe_verbatim(configuration.user_file()), ". Or try `interlude demo`."));
  }
  const json::Object all{{"servers", servers}, {"problems", json::array_of(problems)}};
  Outcome outcome = session.success(session.page().table(rows), json::serialize(all));
  if (unreadable) outcome.status = ExitStatus::failed;
  outcome.complaint = join(complaints, "\n");
  return outcome;
}

/// Of a tool or a prompt: "text: string, count?: integer"
SafeText parameters_of(json::Text item) {
  const json::Text schema = json::member(item, "inputSchema");
  const std::vector<std::string> required = json::as_strings(json::member(schema, "required"));
  std::vector<std::string> parameters;
  for (const json::Member& property : json::members(json::member(schema, "properties"))) {
    const std::string name = json::as_string(property.key).value_or("");
    const auto type = json::string_member(property.value, "type");
    parameters.push_back(
        concat(name, std::ranges::count(required, name) != 0 ? "" : "?", type ? ": " + *type : ""));
  }
  for (const json::Text argument : json::elements(json::member(item, "arguments"))) {
    parameters.push_back(concat(json::string_member(argument, "name").value_or(""),
                                json::member(argument, "required") == "true" ? "" : "?"));
  }
  return safe_text(join(parameters, ", "));
}

void describe_item(Page& page, json::Text item, std::string_view key) {
  constexpr size_t longest_description = 300;
  page.line(page.paint(safe_text(json::string_member(item, key).value_or("")), Tone::strong));
  const SafeText description =
      safe_text(json::string_member(item, "description").value_or(""), longest_description);
  if (!description.empty()) page.paragraph(description, Tone::plain, 2);
  const SafeText parameters = parameters_of(item);
  if (!parameters.empty()) page.paragraph(concat('{', parameters, '}'), Tone::quiet, 2);
}

/// Prints a server's lists of the given kinds, one after another.
class Listing {
 public:
  Listing(Session& session, std::string server, std::vector<broker::ListKind> kinds)
      : session_(session), server_(std::move(server)), kinds_(std::move(kinds)) {
    session.note_activity(concat("Asking ", quoted_name(server_), " for its ", subject_, "…"));
    list_next();
  }

 private:
  void list_next() {
    const broker::ListKind& kind = kinds_[views_.size()];
    const auto listed = [this, &kind](const Result<std::vector<json::OwnedText>>& items) {
      if (!items) return session_.fail(items.error());
      for (const json::OwnedText& item : *items) describe_item(page_, item, kind.key);
      views_.emplace_back(kind.member, json::list_of(*items));
      if (views_.size() < kinds_.size()) return list_next();
      if (page_.text().empty() && !session_.flags().json) {
        session_.console().say(concat(quoted_name(server_), " has no ", subject_, '.'));
      }
      session_.finish(session_.success(page_, json::object_of_members(views_)));
    };
    work_ = broker::list_all(session_.broker_for(server_), server_, kind, "", listed);
  }

  Session& session_;
  std::string server_;
  std::vector<broker::ListKind> kinds_;
  SafeText subject_ = safe_text(kinds_.front().member);
  Page page_ = session_.page();
  std::vector<json::NamedValue> views_;
  Handle work_;
};

Handle request_and_print(Session& session, const std::string& server, const char* method,
                         json::OwnedText params) {
  session.note_activity(concat("Asking ", quoted_name(server), "…"));
  return session.broker_for(server).request(
      {.server = server, .method = method, .params = std::move(params)},
      {.done = [&session, server](const Result<rpc::Answer>& answer) {
        session.finish(outcome_of(answer, server, session.flags().json));
      }});
}

}  // namespace

Started start(Session& session, const List& command) {
  if (!command.server) return list_servers(session);
  return start_work<Listing>(session, *command.server, std::vector{broker::tools});
}

Started start(Session& session, const ReadResource& command) {
  if (!command.uri) {
    return start_work<Listing>(session, command.server,
                               std::vector{broker::resources, broker::resource_templates});
  }
  return request_and_print(session, command.server, "resources/read",
                           json::object_of({{"uri", json::quote(*command.uri)}}));
}

// A prompt's arguments are all text, so they need no schema.
Started start(Session& session, const GetPrompt& command) {
  if (!command.name)
    return start_work<Listing>(session, command.server, std::vector{broker::prompts});
  const Result<std::vector<ArgumentPair>> pairs = read_pairs(command.pairs);
  const Result<json::OwnedText> arguments = pairs ? arguments_from(*pairs, {}) : pairs.error();
  if (!arguments) return arguments.error();
  return request_and_print(
      session, command.server, "prompts/get",
      json::object_of({{"name", json::quote(*command.name)}, {"arguments", *arguments}}));
}

}  // namespace interlude::terminal
