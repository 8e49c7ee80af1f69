#include "core/json/json.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "terminal/commands/commands.h"
#include "terminal/prompts/link_text.h"

namespace interlude::terminal {
namespace {

std::string judgement_json(const link::Judgement& judgement) {
  json::Array reasons;
  for (const link::Finding& finding : judgement.findings) {
    reasons.emplace_back(json::Object{{"rule", finding.rule}, {"message", finding.message}});
  }
  return json::serialize(json::Object{{"verdict", link::name_of(judgement.verdict)},
                                      {"url", valid_utf8(judgement.url.text)},
                                      {"host", judgement.url.host},
                                      {"domain", judgement.domain},
                                      {"reasons", reasons}})
      .as_line();
}

std::string judgement_text(Page page, const link::Judgement& judgement) {
  const std::string_view verdict = link::name_of(judgement.verdict);
  const Tone tone = judgement.verdict == link::Verdict::allow  ? Tone::good
                    : judgement.verdict == link::Verdict::warn ? Tone::warning
                                                               : Tone::danger;
  describe_link(page.paragraph(verdict, tone), judgement);
  return page.text();
}

}  // namespace

Handle start(Session& session, const CheckUrl& command) {
  link::Context context;
  if (command.server_url) {
    const Result<link::Url> server = link::parse_url(*command.server_url);
    if (!server) {
      session.fail(
          {Reason::invalid, concat("--server-url cannot be used. ", server.error().message)});
      return {};
    }
    context.from_public_server = link::is_public(*server);
  }

  // Settings stand in the user's file only.
  const config::Configuration& configuration =
      session.broker({.only_file = session.flags().config_file}).configuration();
  context.allow_hosts = configuration.settings().allow_hosts;

  const link::Judgement judgement = link::judge(command.link, context, session.ports().host);
  session.finish({
      .status =
          judgement.verdict == link::Verdict::block ? ExitStatus::failed : ExitStatus::success,
      .output = session.flags().json ? judgement_json(judgement)
                                     : judgement_text(session.page(), judgement),
      .complaint = join(session.config_problems(), "\n"),
  });
  return {};
}

}  // namespace interlude::terminal
