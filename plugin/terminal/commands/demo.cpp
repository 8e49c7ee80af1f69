#include "demo/demo.h"

#include "core/text/strings.h"
#include "terminal/commands/commands.h"
#include "terminal/commands/scripted_user.h"
#include "terminal/screen/tool_result.h"

namespace interlude::terminal {
namespace {

/// Only a fault can make the unattended demo take this long.
constexpr std::chrono::seconds rehearsal_time{30};

Handle call_gated_tool(Session& session, broker::Broker& broker) {
  demo::add_server(broker.configuration(), session.ports().host);
  return broker.request(
      {.server = std::string(demo::server_name),
       .method = "tools/call",
       .params = json::object_of({{"name", json::quote(demo::gated_tool)}, {"arguments", "{}"}})},
      {.done = [&session](const Result<rpc::Answer>& answer) {
        Outcome outcome = outcome_of(answer, demo::server_name, session.flags().json);
        if (!session.flags().json && !outcome.output.empty()) outcome.output.insert(0, "\n");
        session.finish(std::move(outcome));
      }});
}

/// The demo with nobody there: a broker of its own, on which a stand-in answers.
class Rehearsal {
 public:
  explicit Rehearsal(Session& session)
      : session_(session),
        scripted_user_(session.ports().clock, session.ports().http,
                       {.step = [this](const std::string& step) { tell(step); },
                        .failed = [&session](const Error& error) { session.fail(error); }}),
        broker_(session.ports(), scripted_user_, scripted_user_,
                {.read_workspace = false, .read_user = false}) {
    scripted_user_.attach(broker_.interactions());
    write(page().paragraph("There is no terminal to ask on, so the demo plays your part.").line());
    tell(concat("Interlude calls ", demo::gated_tool, " on its built-in server."));
    calling_ = call_gated_tool(session, broker_);
    impatience_ = session.ports().clock.after(rehearsal_time, [&session] {
      session.fail(
          {Reason::timeout, concat("The demo did not finish within ", rehearsal_time.count(),
                                   " seconds. `interlude doctor` may say why.")});
    });
  }

 private:
  /// The steps are the demo's output, unless that is to be JSON.
  Terminal::Channel channel() const {
    return session_.flags().json ? Terminal::Channel::messages : Terminal::Channel::output;
  }
  Page page() const { return session_.console().page(channel()); }
  void tell(std::string_view step) {
    write(page().item(concat(++steps_, ". "), Tone::quiet, step));
  }
  void write(const Page& page) {
    // If this fails, so will writing the result, and that is reported.
    static_cast<void>(session_.terminal().write(channel(), page.text()));
  }

  Session& session_;
  int steps_ = 0;
  ScriptedUser scripted_user_;
  broker::Broker broker_;
  Handle calling_;
  Handle impatience_;
};

}  // namespace

Handle start(Session& session, const Demo& /*command*/) {
  if (!session.terminal().is_attended())
    return Handle::owning(std::make_unique<Rehearsal>(session));

  session.console().say(concat("Calling ", demo::gated_tool,
                               " on the built-in server. It refuses until you approve a page in "
                               "your browser; Interlude then finishes the call."));
  // The user's file is read for its settings, such as `openWith`.
  return call_gated_tool(session, session.broker({.only_file = session.flags().config_file}));
}

}  // namespace interlude::terminal
