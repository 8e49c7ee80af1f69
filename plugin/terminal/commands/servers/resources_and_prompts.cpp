#include "broker/listing.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "terminal/commands/commands.h"
#include "terminal/commands/servers/argument_pairs.h"
#include "terminal/screen/tool_result.h"

namespace interlude::terminal {
namespace {

using Items = std::vector<json::OwnedText>;

Handle request_and_print(Session& session, const std::string& server, const char* method,
                         json::OwnedText params) {
  session.note_activity(concat("Asking ", quoted_name(server), "…"));
  return session.broker_for(server).request(
      {.server = server, .method = method, .params = std::move(params)},
      {.done = [&session, server](const Result<rpc::Answer>& answer) {
        session.finish(outcome_of(answer, server, session.flags().json));
      }});
}

void describe_items(Page& page, const Items& items, std::string_view key) {
  constexpr size_t longest_description = 300;
  for (const json::OwnedText& item : items) {
    page.line(page.paint(safe_text(json::string_member(item, key).value_or("")), Tone::strong));
    const SafeText description =
        safe_text(json::string_member(item, "description").value_or(""), longest_description);
    if (!description.empty()) page.paragraph(description, Tone::plain, 2);

    std::vector<SafeText> arguments;
    for (const json::Text argument : json::elements(json::member(item, "arguments"))) {
      arguments.push_back(concat(safe_text(json::string_member(argument, "name").value_or("")),
                                 json::member(argument, "required") == "true" ? "" : "?"));
    }
    if (!arguments.empty()) page.paragraph(concat('{', join(arguments, ", "), '}'), Tone::quiet, 2);
  }
}

void print_list(Session& session, const SafeText& if_empty, const Page& page, json::Text json) {
  if (session.flags().json) return session.finish({.output = concat(json, '\n')});
  if (page.text().empty()) session.console().say(if_empty);
  session.finish({.output = page.text()});
}

Handle list_resources(Session& session, const std::string& server) {
  const auto print = [&session, server](const Items& resources, const Items& templates) {
    Page page = session.page();
    describe_items(page, resources, "uri");
    describe_items(page, templates, "uriTemplate");
    print_list(session, concat(quoted_name(server), " has no resources."), page,
               json::object_of({{"resources", json::list_of(resources)},
                                {"resourceTemplates", json::list_of(templates)}}));
  };
  auto work = std::make_unique<Handle>();
  const auto listed = [&session, server, print, &work = *work](const Result<Items>& resources) {
    if (!resources) return session.fail(resources.error());
    work = broker::list_all(session.broker(), server, broker::resource_templates, "",
                            [&session, print, resources](const Result<Items>& templates) {
                              templates ? print(*resources, *templates)
                                        : session.fail(templates.error());
                            });
  };
  *work = broker::list_all(session.broker_for(server), server, broker::resources, "", listed);
  return Handle::owning(std::move(work));
}

Handle list_prompts(Session& session, const std::string& server) {
  const auto listed = [&session, server](const Result<Items>& prompts) {
    if (!prompts) return session.fail(prompts.error());
    Page page = session.page();
    describe_items(page, *prompts, "name");
    print_list(session, concat(quoted_name(server), " has no prompts."), page,
               json::object_of({{"prompts", json::list_of(*prompts)}}));
  };
  return broker::list_all(session.broker_for(server), server, broker::prompts, "", listed);
}

}  // namespace

Handle start(Session& session, const ReadResource& command) {
  if (!command.uri) return list_resources(session, command.server);
  return request_and_print(session, command.server, "resources/read",
                           json::object_of({{"uri", json::quote(*command.uri)}}));
}

// A prompt's arguments are all text, so they need no schema.
Handle start(Session& session, const GetPrompt& command) {
  if (!command.name) return list_prompts(session, command.server);
  const Result<std::vector<ArgumentPair>> pairs = read_pairs(command.pairs);
  const Result<json::OwnedText> arguments = pairs ? arguments_from(*pairs, {}) : pairs.error();
  if (!arguments) {
    session.fail(arguments.error());
    return {};
  }
  return request_and_print(
      session, command.server, "prompts/get",
      json::object_of({{"name", json::quote(*command.name)}, {"arguments", *arguments}}));
}

}  // namespace interlude::terminal
