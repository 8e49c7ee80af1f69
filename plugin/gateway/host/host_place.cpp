#include "gateway/host/host_place.h"

#include <memory>
#include <utility>

#include "core/text/strings.h"
#include "gateway/host/host_forms.h"
#include "mcp/forms/form_schema.h"

namespace interlude::gateway {

/// One interaction, for as long as it is put to the host.
class HostPlace::Prompt {
  using Choice = interaction::Choice;
  using Response = Elicitations::Response;
  using State = interaction::State;

 public:
  Prompt(HostPlace& place, const interaction::Interaction& interaction, Callback<void()> unable)
      : place_(place), id_(interaction.id), unable_(std::move(unable)) {
    listening_ = place.interactions_.on_change([this](const interaction::Interaction& changed) {
      if (changed.id == id_) follow(changed);
    });
    follow(interaction);
  }

 private:
  /// How long a server has to report on the page before the user is offered a retry.
  static constexpr Duration check_in_delay = std::chrono::seconds(20);

  const Agent& agent() const { return place_.elicitations_.agent(); }
  const interaction::Interaction& interaction() const { return *place_.interactions_.find(id_); }

  void follow(const interaction::Interaction& now) {
    if (std::exchange(state_, now.state) == now.state) return;
    work_.reset();
    if (now.state == State::asking) ask(now);
    if (now.state == State::waiting) {
      // The browser of someone who had to open the link by hand may not reach this machine.
      const bool is_by_hand = now.is_browser_elsewhere ||
                              (now.cause == interaction::Event::open_myself && !host_has_link_);
      check_in_after(now.takes_paste && is_by_hand ? Duration() : check_in_delay);
    }
    if (now.state == State::completed && now.consented && host_has_link_) {
      place_.elicitations_.complete(elicitation_id(id_));
    }
  }

  void ask(const interaction::Interaction& now) {
    const auto confirm = [&](const SafeText& confirmation, Choice yes) {
      put(now, confirming_form(agent(), now, confirmation), yes, what_was_confirmed);
    };
    if (now.trust()) return confirm("Trust this server and let it run", Choice::submit);
    if (now.form() && now.form()->fields.empty()) return confirm("Yes, go ahead", Choice::submit);
    if (now.form()) {
      return put(now, servers_form(agent(), now), Choice::submit, [this](const Response& response) {
        return what_was_filled_in(response, interaction().form()->fields);
      });
    }
    host_has_link_ = agent().opens_links && !was_link_refused_;
    if (host_has_link_) return put(now, url_elicitation(now), Choice::copy, what_was_said);
    if (now.is_browser_elsewhere || now.cause == interaction::Event::open_failed) {
      return confirm("I will copy the link and open it myself", Choice::copy);
    }
    confirm("Open the link in my browser", Choice::open);
  }

  void put(const interaction::Interaction& now, json::OwnedText params, Choice yes,
           Callback<Said(const Response&)> judge) {
    const auto answered = [this, yes, judge = std::move(judge)](const Response& response) {
      const Said said = judge(response);
      // Codex declines, unseen, any link that is not https, and still draws a form.
      if (said == Said::nothing && host_has_link_ && agent().draws_forms) {
        was_link_refused_ = true;
        return ask(interaction());
      }
      if (said == Said::nothing) return unable_();
      const Choice no = said == Said::no ? Choice::decline : Choice::dismiss;
      const auto values = mcp::read_form_values(json::member(response.result, "content"));
      const Result<> taken = place_.interactions_.answer(id_, said == Said::yes ? yes : no, values);
      if (taken) return;
      place_.interactions_.give_up(id_, "The form was not accepted. " + taken.error().message);
    };
    work_ = place_.elicitations_.ask(now.question.server, std::move(params), answered);
  }

  // Some servers never say that the page is done with, and a host has no Retry button of its own.
  void check_in_after(Duration delay) {
    if (agent().draws_forms) work_ = place_.clock_.after(delay, [this] { check_in(); });
  }

  void check_in() {
    const interaction::Interaction& now = interaction();
    if (now.progress.fraction || !now.progress.message.empty()) return;
    work_ = place_.elicitations_.ask(now.question.server, waiting_form(agent(), now),
                                     [this](const Response& response) { take_check_in(response); });
  }

  void take_check_in(const Response& response) {
    interaction::Interactions& interactions = place_.interactions_;
    const Said said = what_was_said(response);
    if (said == Said::no) return (void)interactions.answer(id_, Choice::dismiss);
    if (said != Said::yes) return;

    const json::Text content = json::member(response.result, "content");
    const std::string address = json::string_member(content, address_field).value_or("");
    check_in_after(check_in_delay);
    if (trim(address).empty()) return (void)interactions.answer(id_, Choice::retry);
    // The form comes back with what was wrong.
    if (!interactions.paste(id_, trim(address)) && state_ == State::waiting) check_in_after({});
  }

  HostPlace& place_;
  interaction::Id id_;
  Callback<void()> unable_;
  State state_ = State::queued;
  /// The host was given the link to open, and may be showing that it waits.
  bool host_has_link_ = false;
  bool was_link_refused_ = false;
  Handle work_;
  Handle listening_;
};

bool HostPlace::takes(const interaction::Question& question) const {
  const Agent& agent = elicitations_.agent();
  const auto* const form = std::get_if<interaction::FormSubject>(&question.subject);
  // What a config file asks for is often a secret, and MCP keeps those out of forms.
  if (question.is_for_several_callers || (form && form->is_local)) return false;
  return agent.draws_forms ||
         (agent.opens_links && std::holds_alternative<interaction::LinkSubject>(question.subject));
}

Handle HostPlace::show(const interaction::Interaction& interaction, Callback<void()> unable) {
  return Handle::owning(std::make_unique<Prompt>(*this, interaction, std::move(unable)));
}

}  // namespace interlude::gateway
