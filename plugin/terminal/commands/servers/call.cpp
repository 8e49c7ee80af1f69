#include <algorithm>

#include "broker/listing.h"
#include "config/format/text_file.h"
#include "mcp/dialect/user_interaction_tracker.h"
#include "terminal/commands/commands.h"
#include "terminal/commands/servers/argument_pairs.h"
#include "terminal/commands/servers/unfinished_sign_in.h"

namespace interlude::terminal {
namespace {

/// How long a failed call's report is held back for the sake of a suggestion.
constexpr Duration suggestion_time = std::chrono::seconds(3);

Result<json::OwnedText> read_arguments(Terminal& terminal, const std::string& given) {
  const bool is_file = given.starts_with('@');
  const Result<std::string> read =
      is_file || given == "-" ? terminal.read_all(Path(given.substr(is_file ? 1 : 0))) : given;
  if (!read) return Error{Reason::invalid, read.error().message};

  const std::string text = config::decode_text(*read).text;

  constexpr const char* remedy =
      R"(Give a JSON object such as '{"text": "hello"}', key=value, @FILE, or - for stdin.)";
  const Result<json::Text> value = json::validate(text);
  if (!value) {
    return Error{Reason::invalid,
                 concat("The arguments cannot be read: ", value.error().message, ". ", remedy)};
  }
  if (!json::is_object(*value)) {
    return Error{Reason::invalid, concat("The arguments are not an object. ", remedy)};
  }
  return json::OwnedText(*value);
}

class ToolCall {
 public:
  ToolCall(Session& session, Call call, json::Text arguments)
      : session_(session), call_(std::move(call)) {
    show_progress({});
    const json::OwnedText params =
        json::object_of({{"name", json::quote(call_.tool)}, {"arguments", arguments}});
    broker::Broker& broker = session.broker_for(call_.server);
    calling_ = broker.request(
        {.server = call_.server, .method = "tools/call", .params = params},
        {.done = [this](const Result<rpc::Answer>& answer) { conclude(answer); },
         .progress = [this](json::Text told) { show_progress(mcp::read_progress(told)); }});
  }

 private:
  void show_progress(const interaction::Progress& progress) {
    const SafeText text = progress_text(progress);
    session_.note_activity(
        concat("Calling ", safe_text(call_.tool), text.empty() ? "…" : ": ", text));
  }

  void conclude(const Result<rpc::Answer>& answer) {
    outcome_ = outcome_of(answer, call_.server, session_.flags().json);
    if (outcome_.status != ExitStatus::failed || may_have_unfinished_sign_in(session_, outcome_)) {
      return finish();
    }

    // Servers have no one way to say that a tool is unknown, so the list is asked. Doing that only
    // now keeps it from slowing, or standing in the way of, a call that works.
    session_.prompter().close();
    deadline_ = session_.ports().clock.after(suggestion_time, [this] { finish(); });
    listing_ = broker::list_all(session_.broker(), call_.server, broker::tools, "",
                                [this](const Result<std::vector<json::OwnedText>>& tools) {
                                  if (tools) suggest_among(*tools);
                                  finish();
                                });
  }

  void suggest_among(const std::vector<json::OwnedText>& tools) {
    std::vector<std::string> names;
    names.reserve(tools.size());
    for (const json::OwnedText& tool : tools) {
      names.push_back(json::string_member(tool, "name").value_or(""));
    }
    if (std::ranges::count(names, call_.tool) != 0) return;

    const std::optional<std::string> nearest = near_miss(call_.tool, names);
    outcome_.complaint += concat(
        '\n', quoted_name(call_.server), " lists no tool named ", quoted_name(call_.tool), ". ",
        nearest ? concat("Did you mean ", quoted_name(*nearest), '?')
                : concat("`interlude list ", shell_word(call_.server), "` shows its tools."));
  }

  void finish() {
    deadline_.reset();
    listing_.reset();
    session_.finish(std::move(outcome_));
  }

  Session& session_;
  Call call_;
  Outcome outcome_;
  Handle calling_;
  Handle listing_;
  Handle deadline_;
};

/// The tool's schema says which values are numbers, so the list comes first.
Handle call_with_pairs(Session& session, const Call& call, std::vector<ArgumentPair> pairs) {
  auto work = std::make_unique<Handle>();
  const auto listed = [&session, call, pairs = std::move(pairs),
                       &work = *work](const Result<std::vector<json::OwnedText>>& tools) {
    if (!tools) return session.fail(tools.error());
    const auto tool = std::ranges::find(*tools, call.tool, [](const json::OwnedText& one) {
      return json::string_member(one, "name").value_or("");
    });
    const Result<json::OwnedText> arguments = arguments_from(
        pairs, tool == tools->end() ? json::Text() : json::member(*tool, "inputSchema"));
    if (!arguments) return session.fail(arguments.error());
    work = start_work<ToolCall>(session, call, *arguments);
  };
  session.note_activity(concat("Calling ", safe_text(call.tool), "…"));
  *work = broker::list_all(session.broker_for(call.server), call.server, broker::tools, "", listed);
  return Handle::owning(std::move(work));
}

}  // namespace

Started start(Session& session, const Call& command) {
  if (!command.pairs.empty()) {
    Result<std::vector<ArgumentPair>> pairs = read_pairs(command.pairs);
    if (!pairs) return pairs.error();
    return call_with_pairs(session, command, std::move(*pairs));
  }
  const Result<json::OwnedText> arguments = read_arguments(session.terminal(), command.arguments);
  if (!arguments) return arguments.error();
  return start_work<ToolCall>(session, command, *arguments);
}

}  // namespace interlude::terminal
