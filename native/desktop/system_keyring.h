#pragma once

#include "core/ports/keyring.h"
#include "native/loop/worker.h"

namespace interlude::native {

/// The Keyring port: the system's store of secrets, kept off the loop's thread.
class SystemKeyring final : public Keyring {
 public:
  explicit SystemKeyring(Loop& loop) : probes_(loop), secrets_(loop) {}

  Handle probe(Callback<void(Result<>)> done) override;
  Handle load(std::string key, Callback<void(Result<std::optional<std::string>>)> done) override;
  Handle store(std::string key, std::string label, std::string secret,
               Callback<void(Result<>)> done) override;
  Handle erase(std::string key, Callback<void(Result<>)> done) override;

 private:
  /// Apart, so that a probe does not queue behind a prompt to unlock.
  Worker probes_;
  Worker secrets_;
};

}  // namespace interlude::native
