#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/entry.h"
#include "config/resolve/shared_questions.h"
#include "config/resolve/variables.h"
#include "config/trust/trust_request.h"
#include "config/trust/trust_store.h"
#include "core/path.h"
#include "core/ports.h"
#include "core/server_address.h"

namespace interlude::config {

/// What the user has entered for inputs in this run, by file and declaration. It is never stored.
using InputAnswers = std::map<std::pair<std::string, std::string>, std::string>;

/// Takes one entry to its address: trust first, then each input and command that it needs. After
/// every wait it starts over with what it has learnt, so trust is checked again before each step.
class Preparation final : private SlowValues {
 public:
  struct Context {
    Ports ports;
    TrustStore& trust;
    SharedQuestions& questions;
    InputAnswers& answers;
    std::vector<Path> folders;
    Duration wait_time;
    std::vector<std::string> allow_hosts;
    TrustRequest::Context trust_request;
  };

  Preparation(Context context, Entry entry, SafeText caller,
              Callback<void(Result<ServerAddress>)> done);

 private:
  Result<std::string> input(const std::string& id) override;
  Result<std::string> output_of(const Command& command) override;

  void advance();
  void advance_soon();
  void ask_for_trust();
  Result<> ask_for_input(const InputAnswers::key_type& key, const interaction::Field& field);
  void finish(Result<ServerAddress> result);

  Context context_;
  Entry entry_;
  SafeText caller_;
  Callback<void(Result<ServerAddress>)> done_;
  std::vector<std::pair<Command, Result<std::string>>> outputs_;
  /// The question, command or turn of the loop that it waits for.
  Handle waiting_;
};

}  // namespace interlude::config
