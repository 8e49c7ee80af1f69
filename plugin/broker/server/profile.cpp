#include "broker/server/profile.h"

#include <utility>

namespace interlude::broker {
namespace {

/// Unlike an answer, these do not show which call they are for.
bool came_beside_the_protocol(const interaction::Subject& subject) {
  using enum interaction::LinkOrigin;
  const auto* const link = std::get_if<interaction::LinkSubject>(&subject);
  return link && (link->origin == opener || link->origin == log);
}

}  // namespace

Result<std::unique_ptr<interaction::OpenQuestion>> Profile::ask(
    SafeText message, interaction::Subject subject, interaction::Interactions::Asker asker) const {
  const bool may_be_for_others =
      sharing && (sharing->is_delivering || came_beside_the_protocol(subject));
  const mcp::OtherCallers others = may_be_for_others ? sharing->others : mcp::OtherCallers();
  auto open_question = services.interactions.ask(
      {entry.name, std::move(message), std::move(subject), settings().wait_time, others.may_exist},
      std::move(asker));
  if (!open_question) return open_question;
  for (const SafeText& caller : others.names) (*open_question)->join(caller);
  return open_question;
}

}  // namespace interlude::broker
