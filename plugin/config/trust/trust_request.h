#pragma once

#include <optional>

#include "config/entry.h"
#include "config/resolve/shared_questions.h"
#include "config/trust/trust_store.h"
#include "core/ports.h"

namespace interlude::config {

/// Asks the user to trust one entry, and waits for a yes from here, another window or a terminal.
class TrustRequest {
 public:
  struct Context {
    Ports ports;
    TrustStore& trust;
    /// Where a Decline in favour of `replaced` is kept.
    TrustStore& declined;
    SharedQuestions& questions;
    Duration wait_time;
    /// The user's entry of the same name.
    std::optional<Entry> replaced;
  };

  /// `done` runs once, on a later turn of the loop, and may destroy the request.
  TrustRequest(Context context, Entry entry, const SafeText& caller, Callback<void(Result<>)> done);

 private:
  void take_answer(const interaction::Interaction& ended);
  void refuse(const SafeText& remedy);
  void finish_soon(Result<> result);

  Context context_;
  Entry entry_;
  Callback<void(Result<>)> done_;
  /// The question, and then the turn of the loop on which it ends.
  Handle waiting_;
  Handle trust_listener_;
};

}  // namespace interlude::config
