#include "interaction/interaction.h"

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::interaction {
namespace {

/// What the server wants, to follow "the request to".
const char* errand(const Interaction& interaction) {
  if (interaction.form()) return "fill in a form";
  if (interaction.trust()) return "trust it";
  return interaction.link()->is_sign_in ? "sign in" : "open a page";
}

void add_link_lines(std::vector<SafeText>& lines, const LinkSubject& subject) {
  if (subject.origin != LinkOrigin::protocol) lines.emplace_back(origin_sentence(subject.origin));
  for (const link::Finding& finding : subject.link.findings) {
    lines.push_back(concat(finding.strong ? "WARNING: " : "Note: ", finding.message));
  }
  lines.push_back("Link: " + subject.link.url.shown_text());
  if (!subject.device_code.empty()) lines.push_back("Code to enter there: " + subject.device_code);
}

}  // namespace

const char* kind_of(const Interaction& interaction) {
  if (interaction.form()) return "form";
  if (interaction.trust()) return "trust";
  return interaction.link()->is_sign_in ? "signIn" : "link";
}

SafeText headline(const Interaction& interaction) {
  const SafeText server = quoted_name(interaction.question.server);
  if (const LinkSubject* subject = interaction.link()) {
    return concat(server, " asks you to ", errand(interaction), " at ", subject->link.domain);
  }
  if (interaction.trust()) return concat("This workspace wants to use the server ", server);
  if (interaction.form()->is_local) return concat("The configuration of ", server, " needs input");
  return concat(server, " asks you to ", errand(interaction));
}

const char* origin_sentence(LinkOrigin origin) {
  switch (origin) {
    case LinkOrigin::protocol: break;
    case LinkOrigin::opener: return "The server tried to open this page itself.";
    case LinkOrigin::log: return "The server printed this link in its log.";
    case LinkOrigin::result: return "The server put this link in a tool's answer.";
  }
  return "";
}

std::vector<SafeText> prompt_lines(const Interaction& interaction) {
  std::vector<SafeText> lines{headline(interaction)};
  if (!interaction.callers.empty()) {
    lines.push_back(concat("A call from ", join(interaction.callers, ", "), " is waiting."));
  }
  if (!interaction.problem.empty()) lines.push_back(interaction.problem);

  const LinkSubject* link = interaction.link();
  if (link) add_link_lines(lines, *link);
  if (const TrustSubject* trust = interaction.trust()) {
    lines.push_back(concat("From ", trust->file, ":"));
    for (const std::string_view line : split(trust->entry, '\n'))
      lines.push_back(SafeText::unchecked(std::string(line)));
  }

  const SafeText& message = interaction.question.message;
  const bool is_the_servers =
      link ? !link->is_sign_in : interaction.form() && !interaction.form()->is_local;
  if (!message.empty()) lines.push_back(is_the_servers ? "The server says: " + message : message);
  return lines;
}

Error ending_error(const Interaction& interaction) {
  const SafeText server = quoted_name(interaction.question.server);
  const SafeText request = concat("the request from ", server, " to ", errand(interaction));

  switch (interaction.state) {
    case State::declined:
      if (interaction.trust()) {
        return {Reason::untrusted, concat("The workspace's server ", server,
                                          " is not trusted. Call it again and choose Trust.")};
      }
      return {Reason::declined,
              concat("The user declined ", request, ". A new call will ask again.")};
    case State::withdrawn: return withdrawal_error(interaction);
    case State::expired:
      return {Reason::expired, concat("Time ran out on ", request,
                                      ". Call it again, or raise the waitSeconds setting.")};
    default:
      if (!interaction.problem.empty()) return {Reason::unavailable, interaction.problem};
      return {Reason::unavailable,
              concat("The server ", server, " went away while you were asked. Call it again.")};
  }
}

Error withdrawal_error(const Interaction& interaction) {
  return {Reason::withdrawn, concat("The server ", quoted_name(interaction.question.server),
                                    " withdrew its request to ", errand(interaction),
                                    ". Call it again to start over.")};
}

}  // namespace interlude::interaction
