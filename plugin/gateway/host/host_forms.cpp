#include "gateway/host/host_forms.h"

#include <algorithm>

#include "core/text/strings.h"
#include "mcp/forms/form_schema.h"

namespace interlude::gateway {
namespace {

/// No person reads a prompt and answers it this fast: the host has shown nothing.
constexpr Duration quickest_human_answer{500};
constexpr std::string_view confirmation_field = "confirm";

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

}  // namespace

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

json::OwnedText confirming_form(const Agent& agent, const interaction::Interaction& interaction,
                                const SafeText& confirmation) {
  return form_elicitation(agent, interaction, {},
                          {{.name = std::string(confirmation_field),
                            .label = confirmation,
                            .kind = interaction::Field::Kind::boolean,
                            .required = true}});
}

json::OwnedText servers_form(const Agent& agent, const interaction::Interaction& interaction) {
  return form_elicitation(agent, interaction, {}, interaction.form()->fields);
}

json::OwnedText waiting_form(const Agent& agent, const interaction::Interaction& interaction) {
  std::vector<interaction::Field> fields;
  if (interaction.takes_paste) {
    fields.push_back({.name = std::string(address_field),
                      .label = "Address",
                      .description = "If the browser ends on a page that it cannot load, paste "
                                     "that page's address here."});
  }
  return form_elicitation(agent, interaction,
                          "Accept once you have finished in the browser, or decline to give up.",
                          fields);
}

Said what_was_said(const Elicitations::Response& response) {
  if (response.kind != Elicitations::Response::Kind::answered) return Said::nothing;
  const auto action = json::string_member(response.result, "action");
  if (action == "accept") return Said::yes;
  if (response.took < quickest_human_answer) return Said::nothing;
  if (action == "decline") return Said::no;
  return action == "cancel" ? Said::not_now : Said::nothing;
}

// Some hosts accept, at once and unseen, any form that they can.
Said what_was_confirmed(const Elicitations::Response& response) {
  const Said said = what_was_said(response);
  const json::Text box = json::member(json::member(response.result, "content"), confirmation_field);
  const bool is_the_persons = box == "true" && response.took > quickest_human_answer;
  return said == Said::yes && !is_the_persons ? Said::nothing : said;
}

Said what_was_filled_in(const Elicitations::Response& response,
                        const std::vector<interaction::Field>& fields) {
  const Said said = what_was_said(response);
  const auto values = mcp::read_form_values(json::member(response.result, "content"));
  const bool has_entry = std::ranges::any_of(fields, [&](const interaction::Field& field) {
    const auto value = values.find(field.name);
    return value != values.end() && value->second != field.initial;
  });
  const bool is_the_persons = has_entry || response.took > quickest_human_answer;
  return said == Said::yes && !is_the_persons ? Said::nothing : said;
}

}  // namespace interlude::gateway
