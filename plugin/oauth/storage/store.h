#pragma once

#include <string>

#include "core/ports.h"
#include "core/server_address.h"
#include "oauth/storage/credentials.h"
#include "secrets/secret_file.h"

/// The files in which sign-ins lie between runs.
namespace interlude::oauth {

struct AccountOptions {
  /// The entry's name and file, which tell two accounts on one URL apart.
  std::string server;
  Path file;
  HttpAddress address;
};

/// How the paths of one account's files start: its credentials, and the locks and marks beside
/// them.
Path path_stem_of(const AccountOptions& options, const Host& host);
secrets::SecretFile::Options file_of_sign_in(Path path, const std::string& server);
bool has_stored_sign_in(Ports ports, const AccountOptions& options);

/// Fails, with a clause, if a configured secret was first sent to another issuer than the client's.
/// A server chooses its provider, so without this it could name one of its own and be given the
/// secret. The record is found by the client's id and secret alone: it outlasts a sign-out, and a
/// change of the entry's name or URL.
Result<> check_secret_issuer(Ports ports, const Client& client, const std::string& secret);
/// The same, and records a first use.
Result<> bind_secret_issuer(Ports ports, const Client& client, const std::string& secret);

/// Where sign-ins are kept on this machine, for `doctor`; a failure is a store that needs mending.
Handle describe_store(Ports ports, Callback<void(Result<SafeText>)> done);

}  // namespace interlude::oauth
