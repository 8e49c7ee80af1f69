#include "core/json/json.h"
#include "terminal/commands/commands.h"

namespace interlude::terminal {
namespace {

json::OwnedText judgement_json(const link::Judgement& judgement) {
  json::Array reasons;
  for (const link::Finding& finding : judgement.findings) {
    reasons.emplace_back(json::Object{{"rule", finding.rule}, {"message", finding.message}});
  }
  return json::serialize(json::Object{{"verdict", link::name_of(judgement.verdict)},
                                      {"url", valid_utf8(judgement.url.text)},
                                      {"host", judgement.url.host},
                                      {"domain", judgement.domain},
                                      {"reasons", reasons}});
}

}  // namespace

Started start(Session& session, const CheckUrl& command) {
  link::Context context;
  if (command.server_url) {
    const Result<link::Url> server = link::parse_url(*command.server_url);
    if (!server) {
      return Error{Reason::invalid,
                   concat("--server-url cannot be used. ", server.error().message)};
    }
    context.from_public_server = link::is_public(*server);
  }

  // Settings stand in the user's file only.
  const config::Configuration& configuration =
      session.broker({.only_file = session.flags().config_file}).configuration();
  context.allow_hosts = configuration.settings().allow_hosts;

  const link::Judgement judgement = link::judge(command.link, context, session.ports().host);
  const bool is_blocked = judgement.verdict == link::Verdict::block;
  const Tone tone = judgement.verdict == link::Verdict::allow ? Tone::good : Tone::warning;
  Page page = session.page();
  describe_link(page.paragraph(link::name_of(judgement.verdict), is_blocked ? Tone::danger : tone),
                judgement);
  Outcome outcome = session.success(page, judgement_json(judgement));
  if (is_blocked) outcome.status = ExitStatus::failed;
  outcome.complaint = join(session.config_problems(), "\n");
  return outcome;
}

}  // namespace interlude::terminal
