#include "editor/prompts/work_progress.h"

#include <cmath>
#include <utility>

namespace interlude::editor {

WorkProgress::WorkProgress(rpc::Peer& peer, json::OwnedText token, SafeText title, bool cancellable)
    : peer_(peer), token_(std::move(token)), title_(std::move(title)), cancellable_(cancellable) {}

WorkProgress::~WorkProgress() {
  if (has_begun_) send(R"({"kind":"end"})");
}

void WorkProgress::report(const interaction::Progress& progress) {
  const bool begins = !std::exchange(has_begun_, true);
  send(json::object_of({
      {"kind", begins ? R"("begin")" : R"("report")"},
      {"title", begins ? json::quote(title_) : ""},
      {"cancellable", cancellable_ ? "true" : ""},
      {"message", progress.message.empty() ? "" : json::quote(progress.message)},
      {"percentage", progress.fraction ? json::number(std::lround(*progress.fraction * 100)) : ""},
  }));
}

void WorkProgress::send(json::Text value) {
  peer_.notify("$/progress", json::object_of({{"token", token_}, {"value", value}}));
}

}  // namespace interlude::editor
