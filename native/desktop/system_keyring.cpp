#include "native/desktop/system_keyring.h"

#include "native/platform/secret_store.h"

namespace interlude::native {

Handle SystemKeyring::probe(Callback<void(Result<>)> done) {
  // D-Bus itself would wait 25 seconds for a service that fails to start.
  return probes_.run_within(std::chrono::seconds(10),
                            {Reason::unavailable, "the keyring did not answer within 10 seconds"},
                            &secret_store::probe, std::move(done));
}

Handle SystemKeyring::load(std::string key,
                           Callback<void(Result<std::optional<std::string>>)> done) {
  return secrets_.run([key = std::move(key)] { return secret_store::load(key); }, std::move(done));
}

Handle SystemKeyring::store(std::string key, std::string label, std::string secret,
                            Callback<void(Result<>)> done) {
  return secrets_.run(
      [key = std::move(key), label = std::move(label), secret = std::move(secret)] {
        return secret_store::store(key, label, secret);
      },
      std::move(done));
}

Handle SystemKeyring::erase(std::string key, Callback<void(Result<>)> done) {
  return secrets_.run([key = std::move(key)] { return secret_store::erase(key); }, std::move(done));
}

}  // namespace interlude::native
