#include "link/policy.h"

#include <algorithm>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "link/host_name.h"

namespace interlude::link {
namespace {

constexpr const char* tell_the_author = "ask the server's author to correct it";

struct Violation {
  Verdict verdict;
  Flaw flaw;
  bool strong = false;
};

/// The rules on where a URL leads. If any of them blocks, the first does.
std::vector<Violation> address_violations(const Url& url, Network network, const Context& context) {
  const SafeText the_host = concat("the host ", url.shown_host());
  const auto never = [&the_host](const char* rule, const SafeText& what) {
    return Violation{Verdict::block, {rule, concat(the_host, what), tell_the_author}};
  };
  const auto unless_allowed = [&](const char* rule, SafeText cause) {
    if (user_allows(context, url.host)) return Violation{Verdict::warn, {rule, std::move(cause)}};
    const SafeText remedy =
        concat("if you trust it, add \"", safe_text(without_final_dot(url.host)),
               "\" to allowHosts in your Interlude settings");
    return Violation{Verdict::block, {rule, std::move(cause), remedy}};
  };

  std::vector<Violation> violations;
  switch (network) {
    case Network::link_local: return {never("link_local", " has a link-local address")};
    case Network::unspecified: return {never("unspecified", " has an unspecified address")};
    case Network::multicast: return {never("multicast", " has a multicast address")};
    case Network::reserved: return {never("reserved", " has a reserved address")};
    case Network::loopback:
      if (!context.from_public_server) return {};
      return {never("loopback", " is this machine, which a public server may not point at")};
    case Network::intranet: {
      const SafeText cause = concat(the_host, " is on a private network");
      violations.push_back(context.from_public_server
                               ? unless_allowed("private", cause + ", and the server is not")
                               : Violation{Verdict::warn, {"private", cause}});
      break;
    }
    case Network::internet: break;
  }
  if (url.scheme == "http") {
    violations.insert(violations.begin(),
                      unless_allowed("http", concat("the connection to ", url.shown_host(),
                                                    " is plain http, which others can read")));
  }
  return violations;
}

Violation international_violation(const SafeText& host) {
  if (const auto disguise = disguise_of(host)) {
    // Its own spelling is the disguise, so that is left out.
    return {.verdict = Verdict::warn,
            .flaw = {"look_alike", concat("the host ", host, ' ', *disguise,
                                          ", and may be posing as another site")},
            .strong = true};
  }
  return {Verdict::warn,
          {"international", concat("the host ", host, " is the international name ",
                                   safe_text(unicode_host(host)))}};
}

std::string domain_of(const Url& url, Host& host) {
  std::string name(without_final_dot(url.host));
  const bool is_numeric = name.starts_with('[') || looks_like_ipv4(name);
  if (is_numeric || name.find('.') == name.npos) return name;
  return host.registrable_domain(name).value_or(name);
}

}  // namespace

bool user_allows(const Context& context, std::string_view host) {
  return std::ranges::any_of(context.allow_hosts, [host](const std::string& entry) {
    auto allowed = parse_host(entry);
    if (!allowed) allowed = canonical_ipv6(entry);
    return allowed && without_final_dot(*allowed) == without_final_dot(host);
  });
}

bool is_public(const Url& server) {
  return network_of_host(server.host) == Network::internet;
}

const char* name_of(Verdict verdict) {
  if (verdict == Verdict::allow) return "allow";
  return verdict == Verdict::warn ? "warn" : "block";
}

Error Judgement::refusal(std::string_view server) const {
  SafeText message = concat("A link from ", quoted_name(server), " was blocked");
  if (findings.empty()) return {Reason::blocked, message + "."};
  return {Reason::blocked,
          concat(message, " by the rule \"", findings[0].rule, "\". ", findings[0].message)};
}

Judgement judge(std::string_view link, const Context& context, Host& host) {
  auto read = read_url(link);
  if (auto* const flaw = std::get_if<Flaw>(&read)) {
    flaw->remedy = tell_the_author;
    return {.findings = {{flaw->rule, flaw->sentence()}}};
  }

  Judgement judgement{.verdict = Verdict::allow, .url = std::get<Url>(std::move(read))};
  const Url& url = judgement.url;
  judgement.domain = safe_text(domain_of(url, host));
  judgement.from_public_server = context.from_public_server;
  auto violations = address_violations(url, network_of_host(url.host), context);
  if (is_international(url.host)) violations.push_back(international_violation(url.shown_host()));
  for (const auto& [verdict, flaw, strong] : violations) {
    judgement.verdict = std::max(judgement.verdict, verdict);
    judgement.findings.push_back({flaw.rule, flaw.sentence(), strong});
  }
  return judgement;
}

std::optional<Flaw> request_flaw(const Url& url, Network network, const Context& context) {
  for (const Violation& violation : address_violations(url, network, context)) {
    if (violation.verdict == Verdict::block) return violation.flaw;
  }
  return std::nullopt;
}

}  // namespace interlude::link
