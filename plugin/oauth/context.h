#pragma once

#include "core/text/text.h"
#include "oauth/account.h"
#include "oauth/storage/credential_cache.h"

namespace interlude::oauth {

/// What the parts of one Account share. The Account owns it, and it outlives them.
struct Context {
  Ports ports;
  interaction::Interactions& interactions;
  Account::Options options;
  Callback<Account::Preferences()> preferences;
  CredentialCache credential_cache;

  const OAuthSettings& settings() const { return options.address.oauth; }

  /// The sentence for a caller, given its cause and remedy as a clause.
  Error failure(const Error& clause) const {
    return {clause.reason,
            concat("Cannot sign in to ", quoted_name(options.server), ": ", clause.message, '.')};
  }
};

}  // namespace interlude::oauth
