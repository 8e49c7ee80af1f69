#include <algorithm>

#include "broker/listing.h"
#include "core/json/json.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "terminal/commands/commands.h"

namespace interlude::terminal {
namespace {

/// This command starts nothing, so "stopped" would say nothing.
std::string_view readiness_of(const broker::Broker& broker, const config::Entry& entry) {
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
  std::vector<std::vector<std::string>> rows;
  std::vector<SafeText> complaints = problems;
  for (const config::Entry& entry : configuration.entries()) {
    const std::string_view state = readiness_of(broker, entry);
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
    rows.push_back({safe_text(entry.name), std::string(state), scope, entry.summary});
  }

  Outcome outcome{.status = unreadable ? ExitStatus::failed : ExitStatus::success,
                  .complaint = join(complaints, "\n")};
  if (session.flags().json) {
    const json::Object all{{"servers", servers}, {"problems", json::array_of(problems)}};
    outcome.output = json::serialize(all).as_line();
    return outcome;
  }
  if (rows.empty() && !unreadable) {
    session.console().say(
        concat("There are no servers yet. `interlude add` and `interlude import` put them in ",
               safe_verbatim(configuration.user_file()), ". Or try `interlude demo`."));
  }
  outcome.output = session.page().table(rows).text();
  return outcome;
}

/// "text: string, count?: integer"
SafeText parameters_of(json::Text schema) {
  const std::vector<std::string> required = json::as_strings(json::member(schema, "required"));
  std::vector<std::string> parameters;
  for (const json::Member& property : json::members(json::member(schema, "properties"))) {
    const std::string name = json::as_string(property.key).value_or("");
    const auto type = json::string_member(property.value, "type");
    parameters.push_back(
        concat(name, std::ranges::count(required, name) != 0 ? "" : "?", type ? ": " + *type : ""));
  }
  return safe_text(join(parameters, ", "));
}

std::string tools_text(Page page, const std::vector<json::OwnedText>& tools) {
  constexpr size_t longest_description = 300;
  for (const json::OwnedText& tool : tools) {
    const auto text_of = [&tool](std::string_view name) {
      return json::string_member(tool, name).value_or("");
    };
    page.paragraph(safe_text(text_of("name")), Tone::strong);
    const SafeText description = safe_text(text_of("description"), longest_description);
    if (!description.empty()) page.paragraph(description, Tone::plain, 2);
    const SafeText parameters = parameters_of(json::member(tool, "inputSchema"));
    if (!parameters.empty()) page.paragraph(concat('{', parameters, '}'), Tone::quiet, 2);
  }
  return page.text();
}

}  // namespace

Handle start(Session& session, const List& command) {
  if (!command.server) {
    session.finish(list_servers(session));
    return {};
  }
  const SafeText name = quoted_name(*command.server);
  session.note_activity(concat("Asking ", name, " for its tools…"));
  return broker::list_all(
      session.broker_for(*command.server), *command.server, broker::tools, "",
      [&session, name](const Result<std::vector<json::OwnedText>>& tools) {
        if (!tools) return session.fail(tools.error());
        if (session.flags().json) {
          return session.finish(
              {.output = json::object_of({{"tools", json::list_of(*tools)}}).as_line()});
        }
        if (tools->empty()) session.console().say(concat(name, " has no tools."));
        session.finish({.output = tools_text(session.page(), *tools)});
      });
}

}  // namespace interlude::terminal
