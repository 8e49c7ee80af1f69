// What is shown is what is opened, and whatever a server writes can be made safe to show.
#include <algorithm>

#include "core/text/text.h"
#include "fuzz/fuzz.h"
#include "link/policy.h"
#include "support/fake_host.h"

namespace interlude {
namespace {

void check_link(const link::Url& url) {
  require(std::ranges::all_of(url.text, [](char c) { return c > ' ' && c <= '~'; }) &&
              is_fit_to_show(url.text),
          "a link is one word of plain ASCII");
  const auto again = link::parse_url(url.text);
  require(again && *again == url, "the link that is shown reads the same");
  const auto origin = link::parse_url(url.origin());
  require(origin && origin->host == url.host && origin->port == url.port, "so does its origin");
}

void check_judgement(std::string_view input) {
  testing::FakeHost host;
  const auto local = link::judge(input, {.from_public_server = false}, host);
  const auto remote = link::judge(input, {.from_public_server = true}, host);
  require(remote.verdict >= local.verdict, "a public server may do no more than a local one");
  require((local.verdict == link::Verdict::allow) == local.findings.empty(),
          "verdicts have reasons");
  require(remote.verdict == link::Verdict::block || remote.url.scheme == "https",
          "a public server's links are https");
  for (const auto& finding : remote.findings) {
    require(is_fit_to_show(finding.message), "a finding is fit to show");
  }
  if (!local.url.text.empty()) check_link(local.url);
}

void check_text(std::string_view input) {
  const SafeText text = safe_text(input);
  require(safe_text(text) == text, "safe text needs no second cleaning");
  for (const std::string& shown : {text, safe_message(input), safe_log_line(input)}) {
    require(is_fit_to_show(shown) && shown.find("$(") == shown.npos, "text is fit to show");
    require(count_characters(shown) <= limits::shown_characters, "text is within the limit");
  }
  std::string verbatim = safe_verbatim(input);
  std::ranges::replace(verbatim, '\n', ' ');
  require(is_fit_to_show(verbatim) && verbatim.size() >= input.size(), "verbatim text is whole");
}

}  // namespace

void fuzz(std::string_view input) {
  check_judgement(input);
  check_text(input);

  static const link::Url base = *link::parse_url("https://a.example/b/c?d");
  if (const auto url = link::resolve_url(base, input)) check_link(*url);

  const auto pairs = link::decode_query(input);
  require(link::decode_query(link::encode_query(pairs)) == pairs, "a query survives encoding");
  if (const auto path = link::path_of_file_uri(input)) {
    require(link::path_of_file_uri(link::file_uri_of(*path)) == path, "a path survives encoding");
  }
}

}  // namespace interlude
