#include "stdio_door.h"

#include "mcp/dialect/stand_in_opener.h"

namespace interlude::simulation {

std::string StdioDoor::entry() const {
  return json::object_of({{"command", json::quote(service_.name())}});
}

void StdioDoor::adopt(testing::FakeChild& child) {
  scene_.journal.note(service_.name(), " starts");
  child_ = &child;
  const auto session = std::make_shared<Session>(
      Line{.is_open = [&child] { return child.running(); },
           .write = [this, &child](const std::string& text, bool) { write(child, text + '\n'); }});
  session->opens = [this, &child](const std::string& url) {
    if (!child.running()) return;
    scene_.journal.note(service_.name(), " opens ", url);
    openers_.push_back(
        mcp::submit_link(scene_.world.ports(), child.command.alias_folder, url, [](bool) {}));
  };
  session->prints = [&child](const std::string& line) {
    if (child.running()) child.complain(line + '\n');
  };

  child.stdio.on_written = [this, &child, session](std::string_view bytes) {
    for (const std::string_view text : split(trim(bytes), '\n')) {
      Incoming message(scene_, service_.name(), text, session->line);
      message.session = session;
      message.break_down = [&child] {
        if (child.running()) child.exit();
      };
      if (scene_.chance("server crashes on a message", 1)) child.exit();
      if (child.running()) service_.hear(std::move(message));
    }
  };
}

void StdioDoor::write(testing::FakeChild& child, const std::string& line) {
  const size_t cut = scene_.dice.percent(10) ? scene_.dice.below(line.size()) : 0;
  if (cut != 0) child.stdio.inject(line.substr(0, cut));
  child.stdio.inject(line.substr(cut));
}

void StdioDoor::make_trouble() {
  if (!child_ || !child_->running()) return;
  if (scene_.chance("server prints a banner", 10)) {
    child_->stdio.inject("Listening on stdio\n");
    child_->complain("A warning\n");
  }
  if (scene_.chance("server crashes", 20)) child_->exit();
}

}  // namespace interlude::simulation
