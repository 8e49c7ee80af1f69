#include "interaction/interaction.h"

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::interaction {
namespace {

/// What the server wants, to follow "the request to".
const char* what_is_asked(const Interaction& interaction) {
  if (interaction.form()) return "fill in a form";
  if (interaction.trust()) return "trust it";
  return interaction.link()->is_sign_in ? "sign in" : "open a page";
}

/// How the user said no, to go before "the request".
const char* refusal(const Interaction& interaction) {
  if (interaction.cause != Event::dismiss) return "declined";
  return interaction.consented ? "cancelled the wait on" : "put off";
}

SafeText callers_line(const Interaction& interaction) {
  if (interaction.callers.empty()) return {};
  return concat("A call from ", join(interaction.callers, ", "), " is waiting.");
}

SafeText code_line(const LinkSubject& link) {
  return link.device_code.empty() ? "" : "Code to enter there: " + link.device_code;
}

/// The server's words come last, so that they can pose as nothing else.
std::vector<SafeText> ending_in_message(std::vector<SafeText> lines,
                                        const Interaction& interaction) {
  const SafeText attribution = attribution_of(interaction);
  const SafeText& message = interaction.question.message;
  lines.push_back(attribution.empty() || message.empty() ? message
                                                         : concat(attribution, ' ', message));
  std::erase(lines, "");
  return lines;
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
    return concat(server, " asks you to ", what_is_asked(interaction), " at ",
                  subject->link.domain);
  }
  if (interaction.trust()) return concat("This workspace wants to use the server ", server);
  if (interaction.form()->is_local) return concat("The configuration of ", server, " needs input");
  return concat(server, " asks you to ", what_is_asked(interaction));
}

SafeText title_of(const Interaction& interaction) {
  if (!is_waiting(interaction.state)) return headline(interaction);
  const LinkSubject& subject = *interaction.link();
  return concat(quoted_name(interaction.question.server), " is waiting for you ",
                subject.is_sign_in ? "to sign in at " : "at ", subject.link.domain);
}

std::vector<SafeText> notes_on(const Interaction& interaction) {
  std::vector<SafeText> notes{callers_line(interaction)};
  if (!is_waiting(interaction.state)) {
    if (interaction.link()) notes.emplace_back(origin_sentence(interaction.link()->origin));
  } else if (interaction.takes_paste) {
    notes.emplace_back(
        "If the browser ends on a page that it cannot load, paste that address here.");
  }
  std::erase(notes, "");
  return notes;
}

const char* attribution_of(const Interaction& interaction) {
  const bool is_the_servers = interaction.link()
                                  ? !interaction.link()->is_sign_in
                                  : interaction.form() && !interaction.form()->is_local;
  return is_the_servers ? "The server says:" : "";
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
  std::vector<SafeText> lines{headline(interaction), callers_line(interaction),
                              interaction.problem};
  if (const LinkSubject* subject = interaction.link()) {
    lines.emplace_back(origin_sentence(subject->origin));
    for (const link::Finding& finding : subject->link.findings) {
      lines.push_back(concat(finding.strong ? "WARNING: " : "Note: ", finding.message));
    }
    lines.insert(lines.end(), {"Link: " + subject->link.url.shown_text(), code_line(*subject)});
  }
  if (const TrustSubject* trust = interaction.trust()) {
    lines.push_back(concat("From ", trust->file, ":"));
    for (const std::string_view line : split(trust->entry, '\n'))
      lines.push_back(SafeText::unchecked(std::string(line)));
  }
  return ending_in_message(std::move(lines), interaction);
}

std::vector<SafeText> waiting_lines(const Interaction& interaction) {
  std::vector<SafeText> lines = notes_on(interaction);
  lines.insert(lines.begin(), {title_of(interaction), code_line(*interaction.link())});
  lines.insert(lines.end(), {interaction.problem, interaction.progress.message});
  return ending_in_message(std::move(lines), interaction);
}

Error ending_error(const Interaction& interaction) {
  const SafeText server = quoted_name(interaction.question.server);
  const SafeText request = concat("the request from ", server, " to ", what_is_asked(interaction));

  switch (interaction.state) {
    case State::declined:
      if (interaction.trust()) {
        return {Reason::untrusted, concat("The workspace's server ", server,
                                          " is not trusted. Call it again and choose Trust.")};
      }
      return {Reason::declined, concat("The user ", refusal(interaction), ' ', request,
                                       ". A new call will ask again.")};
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
                                    " withdrew its request to ", what_is_asked(interaction),
                                    ". Call it again to start over.")};
}

}  // namespace interlude::interaction
