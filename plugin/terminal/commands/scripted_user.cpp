#include "terminal/commands/scripted_user.h"

#include "core/text/strings.h"
#include "demo/demo.h"
#include "terminal/prompts/waiting_line.h"

namespace interlude::terminal {

ScriptedUser::ScriptedUser(Clock& clock, Http& http, Events events)
    : clock_(clock), http_(http), events_(std::move(events)) {}

Result<> ScriptedUser::can_ask(const interaction::Question& question) const {
  const auto* const link = std::get_if<interaction::LinkSubject>(&question.subject);
  if (question.server == demo::server_name && link != nullptr &&
      link->link.url.host == "127.0.0.1") {
    return {};
  }
  return Error{Reason::blocked, "The demo answers only for its own page."};
}

void ScriptedUser::show(const interaction::Interaction& interaction) {
  const SafeText url = interaction.link()->link.url.shown_text();
  if (interaction.state == interaction::State::asking) {
    events_.step(concat("The server refuses the call, and asks to open ", url));
    answering_ = clock_.after({}, [this, id = interaction.id] {
      events_.step("The demo says yes, and fetches the page as a browser would.");
      const Result<> answered = interactions_->answer(id, interaction::Choice::open);
      if (!answered) events_.failed(answered.error());
    });
  } else if (interaction.state == interaction::State::completed) {
    events_.step("The server reports completion, so Interlude retries the call.");
  } else if (!interaction.progress.message.empty() && !std::exchange(approving_, true)) {
    // Waiting for this shows that tracking works, and keeps the steps in one order.
    events_.step(concat("Interlude tracks the interaction: ", progress_text(interaction.progress)));
    events_.step("The demo presses Approve.");
    visit("POST", url, [] {});
  }
}

Handle ScriptedUser::open(const interaction::ApprovedLink& link,
                          const interaction::Opener& /*opener*/, Callback<void(Result<>)> done) {
  auto wanted = std::make_shared<Lifetime>();
  visit("GET", link.url(), [witness = wanted->witness(), done = std::move(done)] {
    if (!witness.ended()) done({});
  });
  return Handle::owning(std::move(wanted));
}

Result<SafeText> ScriptedUser::describe(const interaction::Opener& /*opener*/) {
  return http_.describe();
}

void ScriptedUser::visit(std::string_view method, const std::string& url,
                         Callback<void()> succeeded) {
  constexpr int status_ok = 200;
  exchange_ = http_.send(
      {.method = std::string(method), .url = url, .bypasses_proxy = true},
      {.head = [this](const HttpHead& head) { status_ = head.status; },
       .body = [](std::string_view) {},
       .ended =
           [this, succeeded = std::move(succeeded)](const Result<>& ended) {
             if (ended && status_ == status_ok) return succeeded();
             const SafeText cause =
                 ended ? concat("its status is ", status_) : ended.error().message;
             events_.failed({Reason::unavailable, concat("The demo's page failed: ", cause, '.')});
           }});
}

}  // namespace interlude::terminal
