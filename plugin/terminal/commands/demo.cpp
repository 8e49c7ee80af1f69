#include "demo/demo.h"

#include "terminal/commands/commands.h"

namespace interlude::terminal {
namespace {

/// Only a fault can make the unattended demo take this long.
constexpr std::chrono::seconds time_for_demo{30};

Handle call_gated_tool(Session& session, broker::Broker& broker) {
  demo::add_server(broker.configuration(), session.ports().host);
  return broker.request(
      {.server = demo::server_name,
       .method = "tools/call",
       .params = json::object_of({{"name", json::quote(demo::gated_tool)}, {"arguments", "{}"}})},
      {.done = [&session](const Result<rpc::Answer>& answer) {
        Outcome outcome = outcome_of(answer, demo::server_name, session.flags().json);
        if (!session.flags().json && !outcome.output.empty()) outcome.output.insert(0, "\n");
        session.finish(std::move(outcome));
      }});
}

/// The demo with nobody there, which plays the person and their browser. It says yes only to the
/// built-in server's page on loopback, in a broker of its own that reads no config file.
class UnattendedDemo final : public interaction::Prompter, public interaction::Browser {
 public:
  explicit UnattendedDemo(Session& session)
      : session_(session),
        broker_(session.ports(), *this, *this, {.read_workspace = false, .read_user = false}) {
    write(page().paragraph("There is no terminal to ask on, so the demo plays your part.").line());
    tell(concat("Interlude calls ", demo::gated_tool, " on its built-in server."));
    calling_ = call_gated_tool(session, broker_);
    deadline_ = session.ports().clock.after(time_for_demo, [&session] {
      session.fail(
          {Reason::timeout, concat("The demo did not finish within ", time_for_demo.count(),
                                   " seconds. `interlude doctor` may say why.")});
    });
  }

  bool draws_forms() const override { return false; }

  Result<> can_ask(const interaction::Question& question) const override {
    if (demo::is_for_own_page(question)) return {};
    return Error{Reason::blocked, "The demo answers only for its own page."};
  }

  void show(const interaction::Interaction& interaction) override {
    const SafeText url = interaction.link()->link.url.shown_text();
    if (interaction.state == interaction::State::asking) {
      tell(concat("The server refuses the call, and asks to open ", url));
      answering_ = session_.ports().clock.after({}, [this, id = interaction.id] {
        tell("The demo says yes, and fetches the page as a browser would.");
        const Result<> answered = broker_.interactions().answer(id, interaction::Choice::open);
        if (!answered) session_.fail(answered.error());
      });
    } else if (interaction.state == interaction::State::completed) {
      tell("The server reports completion, so Interlude retries the call.");
    } else if (!interaction.progress.message.empty() && !std::exchange(approving_, true)) {
      // Waiting for this shows that tracking works, and keeps the steps in one order.
      tell(concat("Interlude tracks the interaction: ", progress_text(interaction.progress)));
      tell("The demo presses Approve.");
      visit("POST", url, [] {});
    }
  }

  Handle open(const interaction::ApprovedLink& link, const interaction::Opener& /*opener*/,
              Callback<void(Result<>)> done) override {
    auto wanted = std::make_shared<Lifetime>();
    visit("GET", link.url(), [witness = wanted->witness(), done = std::move(done)] {
      if (!witness.ended()) done({});
    });
    return Handle::owning(std::move(wanted));
  }

  Result<SafeText> describe(const interaction::Opener& /*opener*/) override {
    return session_.ports().http.describe();
  }

 private:
  void visit(const char* method, const std::string& url, Callback<void()> succeeded) {
    constexpr int status_ok = 200;
    const auto ended = [this, succeeded = std::move(succeeded)](const Result<>& sent) {
      if (sent && status_ == status_ok) return succeeded();
      const SafeText cause = sent ? concat("its status is ", status_) : sent.error().message;
      session_.fail({Reason::unavailable, concat("The demo's page failed: ", cause, '.')});
    };
    exchange_ =
        session_.ports().http.send({.method = method, .url = url, .bypasses_proxy = true},
                                   {.head = [this](const HttpHead& head) { status_ = head.status; },
                                    .body = [](std::string_view) {},
                                    .ended = ended});
  }

  /// The steps are the demo's output, unless that is to be JSON.
  Terminal::Channel channel() const {
    return session_.flags().json ? Terminal::Channel::messages : Terminal::Channel::output;
  }
  Page page() const { return session_.console().page(channel()); }
  void tell(const SafeText& step) { write(page().item(concat(++steps_, ". "), Tone::quiet, step)); }
  void write(const Page& page) {
    // If this fails, so will writing the result, and that is reported.
    static_cast<void>(session_.terminal().write(channel(), page.text()));
  }

  Session& session_;
  int steps_ = 0;
  bool approving_ = false;
  int status_ = 0;
  Handle answering_;
  std::unique_ptr<HttpExchange> exchange_;
  broker::Broker broker_;
  Handle calling_;
  Handle deadline_;
};

}  // namespace

Started start(Session& session, const Demo& /*command*/) {
  if (!session.terminal().is_attended()) return start_work<UnattendedDemo>(session);

  session.console().say(concat("Calling ", demo::gated_tool,
                               " on the built-in server. It refuses until you approve a page in "
                               "your browser; Interlude then finishes the call."));
  // The user's file is read for its settings, such as `openWith`.
  return call_gated_tool(session, session.broker({.only_file = session.flags().config_file}));
}

}  // namespace interlude::terminal
