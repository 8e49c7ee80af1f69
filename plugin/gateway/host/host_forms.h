#pragma once

#include <string>
#include <string_view>

#include "gateway/host/elicitations.h"
#include "interaction/interaction.h"

/// Questions as the params of `elicitation/create`, and what a host's answer to them is worth.
namespace interlude::gateway {

/// As JSON text.
json::OwnedText elicitation_id(interaction::Id id);

/// For a host that shows and opens links itself.
json::OwnedText url_elicitation(const interaction::Interaction& interaction);
/// The question, with a box that `confirmation` labels and the person has to tick.
json::OwnedText confirming_form(const Agent& agent, const interaction::Interaction& interaction,
                                const SafeText& confirmation);
/// A server's own form, which has fields.
json::OwnedText servers_form(const Agent& agent, const interaction::Interaction& interaction);
/// Lets the person retry or give up, and paste an address where the interaction takes one.
json::OwnedText waiting_form(const Agent& agent, const interaction::Interaction& interaction);

inline constexpr std::string_view address_field = "address";

/// `nothing` also stands for an answer that no person can have given.
enum class Said { yes, no, not_now, nothing };

/// For an elicitation whose acceptance opens and trusts nothing on our side.
Said what_was_said(const Elicitations::Response& response);
Said what_was_confirmed(const Elicitations::Response& response);
Said what_was_filled_in(const Elicitations::Response& response,
                        const std::vector<interaction::Field>& fields);

}  // namespace interlude::gateway
