#include "stdio_endpoint.h"

#include "mcp/caught/stand_in_opener.h"

namespace interlude::simulation {

std::string StdioEndpoint::entry() const {
  return json::object_of({{"command", json::quote(service_.name())}});
}

void StdioEndpoint::adopt(testing::FakeChild& child) {
  context_.journal.note(service_.name(), " starts");
  child_ = &child;
  const auto session = std::make_shared<Session>(
      Line{.is_open = [&child] { return child.running(); },
           .write = [this, &child](const std::string& text, bool) { write(child, text + '\n'); }});
  session->opens = [this, &child](const std::string& url) {
    if (!child.running()) return;
    context_.journal.note(service_.name(), " opens ", url);
    openers_.push_back(
        mcp::submit_link(context_.world.ports(), child.command.alias_folder, url, [](bool) {}));
  };
  session->prints = [&child](const std::string& line) {
    if (child.running()) child.complain(line + '\n');
  };

  child.stdio.on_written = [this, &child, session](std::string_view bytes) {
    for (const std::string_view text : split(trim(bytes), '\n')) {
      Incoming message(context_, service_.name(), text, session->line);
      message.session = session;
      message.break_down = [&child] {
        if (child.running()) child.exit();
      };
      if (context_.chance("server crashes on a message", 1)) child.exit();
      if (child.running()) service_.hear(std::move(message));
    }
  };
}

void StdioEndpoint::write(testing::FakeChild& child, const std::string& line) {
  const size_t cut = context_.random.percent(10) ? context_.random.below(line.size()) : 0;
  if (cut != 0) child.stdio.inject(line.substr(0, cut));
  child.stdio.inject(line.substr(cut));
}

void StdioEndpoint::make_trouble() {
  if (!child_ || !child_->running()) return;
  if (context_.chance("server prints a banner", 10)) {
    child_->stdio.inject("Listening on stdio\n");
    child_->complain("A warning\n");
  }
  if (context_.chance("server crashes", 20)) child_->exit();
}

}  // namespace interlude::simulation
