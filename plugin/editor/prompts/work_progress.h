#pragma once

#include <string>

#include "interaction/interaction.h"
#include "rpc/peer.h"

namespace interlude::editor {

/// One LSP work-done progress: it begins with the first report, and ends with this object.
class WorkProgress {
 public:
  /// `token` is JSON text.
  WorkProgress(rpc::Peer& peer, json::OwnedText token, SafeText title, bool cancellable);
  WorkProgress(const WorkProgress&) = delete;
  WorkProgress& operator=(const WorkProgress&) = delete;
  ~WorkProgress();

  void report(const interaction::Progress& progress);

 private:
  void send(json::Text value);

  rpc::Peer& peer_;
  json::OwnedText token_;
  SafeText title_;
  bool cancellable_;
  bool has_begun_ = false;
};

}  // namespace interlude::editor
