#include "terminal/prompts/link_text.h"

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::terminal {

void describe_link(Page& page, const link::Judgement& judgement) {
  const link::Url& url = judgement.url;
  if (!url.host.empty()) {
    page.item("  Domain   ", Tone::quiet, judgement.domain, Tone::strong);
    if (url.host != judgement.domain) page.item("  Host     ", Tone::quiet, url.host);
  }
  describe_findings(page, judgement);
  if (url.text.empty()) return;
  page.line(concat(page.paint("  Link     ", Tone::quiet), safe_verbatim(url.text)));
}

void describe_findings(Page& page, const link::Judgement& judgement) {
  for (const link::Finding& finding : judgement.findings) {
    if (judgement.verdict == link::Verdict::block) {
      page.item("  Reason   ", Tone::danger, concat(finding.message, " (", finding.rule, ')'));
    } else if (finding.strong) {
      page.item("  DANGER   ", Tone::danger, finding.message, Tone::danger);
    } else {
      page.item("  Warning  ", Tone::warning, finding.message, Tone::warning);
    }
  }
}

}  // namespace interlude::terminal
