#include "demo/approvals.h"

#include <algorithm>

#include "core/text/encoding.h"
#include "core/text/strings.h"

namespace interlude::demo {
namespace {

constexpr std::string_view page_style = R"css(
:root { color-scheme: light dark; --back: #f4f5f7; --card: #fff; --line: #dcdfe5; --text: #1c2029;
  --quiet: #596172; --accent: #3451d1; --on-accent: #fff; }
@media (prefers-color-scheme: dark) {
  :root { --back: #14161b; --card: #1e2129; --line: #333845; --text: #e9ebf0; --quiet: #a0a8b8;
    --accent: #93a7ff; --on-accent: #14161b; }
}
body { margin: 0; min-height: 100vh; display: grid; place-items: center; background: var(--back);
  color: var(--text); font: 1rem/1.55 system-ui, sans-serif; }
main { max-width: 26rem; margin: 1rem; padding: 2rem 2.25rem; background: var(--card);
  border: 1px solid var(--line); border-radius: .75rem; }
header { color: var(--accent); font-size: .875rem; font-weight: 600; }
h1 { margin: .25rem 0 .75rem; font-size: 1.5rem; line-height: 1.25; }
p { margin: 0; color: var(--quiet); }
button { width: 100%; margin-top: 1.5rem; padding: .7rem; border: 0; border-radius: .5rem;
  background: var(--accent); color: var(--on-accent); font: inherit; font-weight: 600;
  cursor: pointer; }
button:hover { filter: brightness(1.1); }
button:focus-visible { outline: 2px solid var(--text); outline-offset: 2px; }
)css";

std::string page(std::string_view title, std::string_view text, std::string_view form = {}) {
  const std::string heading = escape_html(title);
  return concat(R"(<!doctype html><html lang="en"><meta charset="utf-8">)",
                R"(<meta name="viewport" content="width=device-width, initial-scale=1">)",
                "<title>", heading, " · Interlude demo</title><style>", page_style, "</style>",
                "<main><header>Interlude demo</header><h1>", heading, "</h1><p>", escape_html(text),
                "</p>", form, "</main></html>\n");
}

}  // namespace

Result<std::shared_ptr<Approval>> Approvals::offer(std::string_view purpose) {
  if (site_.port == 0) {
    auto site = pages_.serve(0, [this](const PageRequest& request) { return respond(request); });
    if (!site) return site.error();
    site_ = std::move(*site);
  }

  constexpr size_t secret_bytes = 16;
  auto approval = std::make_shared<Approval>();
  approval->id = hex(host_.random_bytes(secret_bytes));
  approval->path = concat("/approve/", hex(host_.random_bytes(secret_bytes)));
  approval->url = concat("http://127.0.0.1:", site_.port, approval->path);
  approval->purpose = purpose;

  if (kept_.size() == most_kept) kept_.pop_front();
  kept_.push_back(approval);
  return approval;
}

std::shared_ptr<Approval> Approvals::find(std::string_view id) const {
  const auto found = std::ranges::find(kept_, id, &Approval::id);
  return found == kept_.end() ? nullptr : *found;
}

PageResponse Approvals::respond(const PageRequest& request) {
  const std::string path = request.target.substr(0, request.target.find('?'));
  const auto found = std::ranges::find(kept_, path, &Approval::path);
  if (found == kept_.end()) {
    return {.status = 404,
            .html = page("Nothing to approve",
                         "This link is no longer in use. Run the demo for a new one.")};
  }

  // Browsers and link previews fetch pages unasked, so only the button's POST approves.
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): its listeners may drop it.
  const std::shared_ptr<Approval> approval = *found;
  const auto reached =
      request.method == "POST" ? Approval::Stage::approved : Approval::Stage::viewed;
  if (reached > approval->stage) {
    approval->stage = reached;
    approval->advanced.notify();
  }
  if (approval->stage == Approval::Stage::approved) {
    return {.html = page("Approved",
                         "Your call is finishing by itself. You can close this tab and go back.")};
  }
  return {.html = page(
              concat("Let the demo ", approval->purpose, "?"),
              "A real server would have you sign in, pay or enter a secret here. This page comes "
              "from your own machine, and approving it shares nothing.",
              R"(<form method="post"><button>Approve</button></form>)")};
}

}  // namespace interlude::demo
