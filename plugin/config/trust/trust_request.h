#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "config/entry.h"
#include "config/resolve/shared_questions.h"
#include "config/trust/trust_store.h"
#include "core/ports.h"

namespace interlude::config {

/// Asks the user to trust one entry, and waits for a yes from here, another window or a terminal.
class TrustRequest {
 public:
  struct Context {
    Clock& clock;
    TrustStore& trust;
    SharedQuestions& questions;
    Duration wait_time;
    /// The user's entry of the same name, and where a Decline in its favour is kept.
    std::optional<Entry> replaced;
    TrustStore& declined;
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
