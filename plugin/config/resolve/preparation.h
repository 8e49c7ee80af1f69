#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "config/entry.h"
#include "config/resolve/input_store.h"
#include "config/resolve/shared_questions.h"
#include "config/resolve/variables.h"
#include "config/trust/trust_request.h"
#include "config/trust/trust_store.h"
#include "core/ports.h"
#include "core/server_address.h"

namespace interlude::config {

/// Takes one entry to its address: trust first, then each input and command that it needs. After
/// every wait it starts over with what it has learnt, so trust is checked again before each step.
class Preparation final : private SlowValues {
 public:
  struct Context : TrustRequest::Context {
    InputStore& inputs;
    std::set<std::string>& filled_values;
    std::vector<Path> folders;
    std::vector<std::string> allow_hosts;
  };

  Preparation(Context context, Entry entry, SafeText caller,
              Callback<void(Result<ServerAddress>)> done);

 private:
  Result<std::string> input(const std::string& id) override;
  Result<std::string> output_of(const Command& command) override;

  void advance();
  void advance_soon();
  void ask_for_trust();
  Result<> ask_for_input(const InputName& name, const interaction::Field& field);
  void take_answer(const InputName& name, const interaction::Field& field,
                   const interaction::Interaction& ended);
  SafeText other_ways_to_answer(const std::string& id) const;
  void add_keys(HttpAddress& address) const;
  void finish(Result<ServerAddress> result);

  Context context_;
  Entry entry_;
  SafeText caller_;
  Callback<void(Result<ServerAddress>)> done_;
  std::vector<std::pair<Command, Result<std::string>>> outputs_;
  /// By the ids of the inputs that have been looked up; nothing for one that has no answer.
  std::map<std::string, std::optional<std::string>> answers_;
  /// The question, command or turn of the loop that it waits for.
  Handle waiting_;
};

}  // namespace interlude::config
