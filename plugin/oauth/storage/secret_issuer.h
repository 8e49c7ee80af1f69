#pragma once

#include <string>

#include "core/path.h"
#include "core/ports.h"
#include "core/server_address.h"

namespace interlude::oauth {

/// The issuer that a configured client secret was first sent to. A server chooses its provider, so
/// without this it could name one of its own and be given the secret. The record is found by the
/// client's id and secret alone: it outlasts a sign-out, and a change of the entry's name or URL.
class SecretIssuer {
 public:
  SecretIssuer(Ports ports, const std::string& client_id, const std::string& secret);

  /// Fails, with a clause, if the secret belongs to another issuer.
  Result<> check(const std::string& issuer) const;
  /// The same, and records a first use.
  Result<> bind(const std::string& issuer) const;

 private:
  Ports ports_;
  /// Empty if there is no secret.
  Path path_;
};

}  // namespace interlude::oauth
