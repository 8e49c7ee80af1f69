#include <algorithm>

#include "broker/listing.h"
#include "config/format/text_file.h"
#include "mcp/dialect/user_interaction_tracker.h"
#include "terminal/commands/commands.h"
#include "terminal/commands/servers/argument_pairs.h"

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
    send(arguments);
  }

  /// The tool's schema says which values are numbers, so the list comes first.
  ToolCall(Session& session, Call call, const std::vector<ArgumentPair>& pairs)
      : session_(session), call_(std::move(call)) {
    show_progress({});
    list_tools([this, pairs](const Result<Tools>& tools) {
      if (!tools) return session_.fail(tools.error());
      const auto tool = std::ranges::find(*tools, call_.tool, name_of_tool);
      const Result<json::OwnedText> arguments = arguments_from(
          pairs, tool == tools->end() ? json::Text() : json::member(*tool, "inputSchema"));
      arguments ? send(*arguments) : session_.fail(arguments.error());
    });
  }

 private:
  using Tools = std::vector<json::OwnedText>;

  static std::string name_of_tool(json::Text tool) {
    return json::string_member(tool, "name").value_or("");
  }

  void list_tools(Callback<void(Result<Tools>)> done) {
    listing_ = broker::list_all(session_.broker_for(call_.server), call_.server, broker::tools, "",
                                std::move(done));
  }

  void send(json::Text arguments) {
    show_progress({});
    const json::OwnedText params =
        json::object_of({{"name", json::quote(call_.tool)}, {"arguments", arguments}});
    broker::Broker& broker = session_.broker_for(call_.server);
    calling_ = broker.request(
        {.server = call_.server, .method = "tools/call", .params = params},
        {.done = [this](const Result<rpc::Answer>& answer) { conclude(answer); },
         .progress = [this](json::Text told) { show_progress(mcp::read_progress(told)); }});
  }

  void show_progress(const interaction::Progress& progress) {
    const SafeText text = progress_text(progress);
    session_.note_activity(
        concat("Calling ", safe_text(call_.tool), text.empty() ? "…" : ": ", text));
  }

  void conclude(const Result<rpc::Answer>& answer) {
    outcome_ = outcome_of(answer, call_.server, session_.flags().json);
    if (outcome_.status != ExitStatus::failed || session_.may_have_unfinished_sign_in(outcome_)) {
      return finish();
    }

    // Servers have no one way to say that a tool is unknown, so the list is asked. Doing that only
    // now keeps it from slowing, or standing in the way of, a call that works.
    session_.prompter().close();
    deadline_ = session_.ports().clock.after(suggestion_time, [this] { finish(); });
    list_tools([this](const Result<Tools>& tools) {
      if (tools) suggest_among(*tools);
      finish();
    });
  }

  void suggest_among(const Tools& tools) {
    std::vector<std::string> names(tools.size());
    std::ranges::transform(tools, names.begin(), name_of_tool);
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

}  // namespace

Started start(Session& session, const Call& command) {
  if (!command.pairs.empty()) {
    Result<std::vector<ArgumentPair>> pairs = read_pairs(command.pairs);
    if (!pairs) return pairs.error();
    return start_work<ToolCall>(session, command, *pairs);
  }
  const Result<json::OwnedText> arguments = read_arguments(session.terminal(), command.arguments);
  if (!arguments) return arguments.error();
  return start_work<ToolCall>(session, command, *arguments);
}

}  // namespace interlude::terminal
