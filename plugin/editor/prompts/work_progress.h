#pragma once

#include <cmath>
#include <utility>

#include "interaction/interaction.h"
#include "rpc/peer.h"

namespace interlude::editor {

/// One LSP work-done progress: it begins with the first report, and ends with this object.
class WorkProgress {
 public:
  WorkProgress(rpc::Peer& peer, json::OwnedText token, SafeText title, bool cancellable)
      : peer_(peer),
        token_(std::move(token)),
        title_(std::move(title)),
        cancellable_(cancellable) {}
  WorkProgress(const WorkProgress&) = delete;
  WorkProgress& operator=(const WorkProgress&) = delete;
  ~WorkProgress() {
    if (has_begun_) send(R"({"kind":"end"})");
  }

  void report(const interaction::Progress& progress) {
    const bool begins = !std::exchange(has_begun_, true);
    send(json::object_of({
        {"kind", begins ? R"("begin")" : R"("report")"},
        {"title", begins ? json::quote(title_) : ""},
        {"cancellable", cancellable_ ? "true" : ""},
        {"message", progress.message.empty() ? "" : json::quote(progress.message)},
        {"percentage",
         progress.fraction ? json::number(std::lround(*progress.fraction * 100)) : ""},
    }));
  }

 private:
  void send(json::Text value) {
    peer_.notify("$/progress", json::object_of({{"token", token_}, {"value", value}}));
  }

  rpc::Peer& peer_;
  json::OwnedText token_;
  SafeText title_;
  bool cancellable_;
  bool has_begun_ = false;
};

}  // namespace interlude::editor
