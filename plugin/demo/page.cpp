#include "demo/page.h"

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

std::string asking_page(std::string_view purpose) {
  return page(concat("Let the demo ", purpose, "?"),
              "A real server would have you sign in, pay or enter a secret here. This page comes "
              "from your own machine, and approving it shares nothing.",
              R"(<form method="post"><button>Approve</button></form>)");
}

std::string approved_page() {
  return page("Approved", "Your call is finishing by itself. You can close this tab and go back.");
}

std::string missing_page() {
  return page("Nothing to approve", "This link is no longer in use. Run the demo for a new one.");
}

}  // namespace interlude::demo
