#include "gateway/elicitation/agent_dialogs.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/text/strings.h"
#include "mcp/forms/form_schema.h"

namespace interlude::gateway {
namespace {

using Response = Elicitations::Response;

/// No person reads a prompt and answers it this fast: the host has shown nothing.
constexpr Duration quickest_human_answer{500};
constexpr const char* confirmation_field = "confirm";
constexpr const char* address_field = "address";

/// `nothing` also stands for an answer that no person can have given.
enum class Said { yes, no, not_now, nothing };

/// `instruction` follows the headline, since the server's words must come last.
json::OwnedText form_elicitation(const Agent& agent, const interaction::Interaction& interaction,
                                 const SafeText& instruction,
                                 const std::vector<interaction::Field>& fields) {
  std::vector<SafeText> lines = prompt_lines(interaction);
  if (!instruction.empty()) lines.emplace(lines.begin() + 1, instruction);
  return json::object_of({{"mode", agent.predates("2025-11-25") ? "" : R"("form")"},
                          {"message", json::quote(join(lines, "\n"))},
                          {"requestedSchema", mcp::write_requested_schema(fields)}});
}

json::OwnedText elicitation_id(interaction::Id id) {
  return json::quote(concat("interlude-", id));
}

// 2026-07-28 has dropped the id, but Codex refuses a link without one, and others pass over it.
json::OwnedText url_elicitation(const interaction::Interaction& interaction) {
  const std::string& url = interaction.link()->link.url.text;
  // The host shows the link by itself, and is to make no other text clickable.
  std::vector<SafeText> lines = prompt_lines(interaction);
  std::erase_if(lines, [&](const std::string& line) { return line.ends_with(url); });
  return json::object_of({{"mode", R"("url")"},
                          {"elicitationId", elicitation_id(interaction.id)},
                          {"url", json::quote(url)},
                          {"message", json::quote(join(lines, "\n"))}});
}

/// The question, with a box that `confirmation` labels and the person has to tick.
json::OwnedText confirming_form(const Agent& agent, const interaction::Interaction& interaction,
                                const SafeText& confirmation) {
  return form_elicitation(agent, interaction, {},
                          {{.name = confirmation_field,
                            .label = confirmation,
                            .kind = interaction::Field::Kind::boolean,
                            .required = true}});
}

/// Lets the person retry or give up, and paste an address where the interaction takes one.
json::OwnedText waiting_form(const Agent& agent, const interaction::Interaction& interaction) {
  std::vector<interaction::Field> fields;
  if (interaction.takes_paste) {
    fields.push_back({.name = address_field,
                      .label = "Address",
                      .description = "If the browser ends on a page that it cannot load, paste "
                                     "that page's address here."});
  }
  return form_elicitation(agent, interaction,
                          "Accept once you have finished in the browser, or decline to give up.",
                          fields);
}

/// For an elicitation whose acceptance opens and trusts nothing on our side.
Said what_was_said(const Response& response) {
  const auto action = json::string_member(response.result, "action");
  if (action == "accept") return Said::yes;
  if (response.took < quickest_human_answer) return Said::nothing;
  if (action == "decline") return Said::no;
  return action == "cancel" ? Said::not_now : Said::nothing;
}

// Some hosts accept, at once and unseen, any form that they can.
Said what_was_confirmed(const Response& response) {
  const Said said = what_was_said(response);
  const json::Text box = json::member(json::member(response.result, "content"), confirmation_field);
  const bool is_the_persons = box == "true" && response.took > quickest_human_answer;
  return said == Said::yes && !is_the_persons ? Said::nothing : said;
}

Said what_was_filled_in(const Response& response, const std::vector<interaction::Field>& fields) {
  const Said said = what_was_said(response);
  const auto values = mcp::read_form_values(json::member(response.result, "content"));
  const bool has_entry = std::ranges::any_of(fields, [&](const interaction::Field& field) {
    const auto value = values.find(field.name);
    return value != values.end() && value->second != field.initial;
  });
  const bool is_the_persons = has_entry || response.took > quickest_human_answer;
  return said == Said::yes && !is_the_persons ? Said::nothing : said;
}

}  // namespace

/// One interaction, for as long as it is put to the host.
class AgentDialogs::Prompt {
  using Choice = interaction::Choice;
  using State = interaction::State;

 public:
  Prompt(AgentDialogs& place, const interaction::Interaction& interaction, Callback<void()> unable)
      : place_(place), id_(interaction.id), unable_(std::move(unable)) {
    listening_ = place.interactions_.on_change([this](const interaction::Interaction& changed) {
      if (changed.id == id_) follow(changed);
    });
    follow(interaction);
  }

 private:
  /// How long a server has to report on the page before the user is offered a retry.
  static constexpr Duration retry_offer_delay = std::chrono::seconds(20);

  const Agent& agent() const { return place_.elicitations_.agent(); }
  const interaction::Interaction& interaction() const { return *place_.interactions_.find(id_); }

  void follow(const interaction::Interaction& now) {
    if (std::exchange(state_, now.state) == now.state) return;
    work_.reset();
    if (now.state == State::asking) ask(now);
    if (now.state == State::waiting) {
      // The browser of someone who had to open the link by hand may not reach this machine.
      const bool is_by_hand = now.is_browser_elsewhere ||
                              (now.cause == interaction::Event::open_myself && !agent_has_link_);
      offer_retry_after(now.takes_paste && is_by_hand ? Duration() : retry_offer_delay);
    }
    if (now.state == State::completed && now.consented && agent_has_link_) {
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
      return put(now, form_elicitation(agent(), now, {}, now.form()->fields), Choice::submit,
                 [this](const Response& response) {
                   return what_was_filled_in(response, interaction().form()->fields);
                 });
    }
    agent_has_link_ = agent().opens_links && !was_link_refused_;
    if (agent_has_link_) return put(now, url_elicitation(now), Choice::copy, what_was_said);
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
      if (said == Said::nothing && agent_has_link_ && agent().draws_forms) {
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
  void offer_retry_after(Duration delay) {
    if (agent().draws_forms) work_ = place_.clock_.after(delay, [this] { offer_retry(); });
  }

  void offer_retry() {
    const interaction::Interaction& now = interaction();
    if (now.progress.fraction || !now.progress.message.empty()) return;
    work_ =
        place_.elicitations_.ask(now.question.server, waiting_form(agent(), now),
                                 [this](const Response& response) { take_retry_answer(response); });
  }

  void take_retry_answer(const Response& response) {
    interaction::Interactions& interactions = place_.interactions_;
    const Said said = what_was_said(response);
    if (said == Said::no) return (void)interactions.answer(id_, Choice::dismiss);
    if (said != Said::yes) return;

    const json::Text content = json::member(response.result, "content");
    const std::string address = json::string_member(content, address_field).value_or("");
    offer_retry_after(retry_offer_delay);
    if (trim(address).empty()) return (void)interactions.answer(id_, Choice::retry);
    // The form comes back with what was wrong.
    if (!interactions.paste(id_, trim(address)) && state_ == State::waiting) offer_retry_after({});
  }

  AgentDialogs& place_;
  interaction::Id id_;
  Callback<void()> unable_;
  State state_ = State::queued;
  /// The host was given the link to open, and may be showing that it waits.
  bool agent_has_link_ = false;
  bool was_link_refused_ = false;
  Handle work_;
  Handle listening_;
};

bool AgentDialogs::takes(const interaction::Question& question) const {
  const Agent& agent = elicitations_.agent();
  const auto* const form = std::get_if<interaction::FormSubject>(&question.subject);
  // What a config file asks for is often a secret, and MCP keeps those out of forms.
  if (question.is_for_several_callers || (form && form->is_local)) return false;
  return agent.draws_forms ||
         (agent.opens_links && std::holds_alternative<interaction::LinkSubject>(question.subject));
}

Handle AgentDialogs::show(const interaction::Interaction& interaction, Callback<void()> unable) {
  return Handle::owning(std::make_unique<Prompt>(*this, interaction, std::move(unable)));
}

}  // namespace interlude::gateway
