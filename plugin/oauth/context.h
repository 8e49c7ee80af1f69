#pragma once

#include "core/text/text.h"
#include "interaction/interactions.h"
#include "oauth/provider/token_endpoint.h"
#include "oauth/storage/credential_cache.h"

namespace interlude::oauth {

/// What can change under a running server.
struct Preferences {
  link::Context links;
  interaction::Opener opener;
  Duration wait_time{};
};

/// What the parts of one Account share. The Account owns it, and it outlives them.
struct Context {
  Ports ports;
  interaction::Interactions& interactions;
  AccountOptions options;
  Callback<Preferences()> preferences;
  CredentialCache cache;

  const OAuthSettings& settings() const { return options.address.oauth; }
  const Credentials& held() const { return cache.held(); }
  SafeText shown_name() const { return quoted_name(options.server); }
  SafeText login_command() const { return "`interlude login " + shell_word(options.server) + "`"; }
  link::Judgement judge(std::string_view address) const {
    return link::judge(address, preferences().links, ports.host);
  }
  TokenEndpoint token_endpoint(const Credentials& credentials) const {
    return {ports, credentials, settings()};
  }

  /// The sentence for a caller, given its cause and remedy as a clause.
  Error failure(const Error& clause) const {
    return {clause.reason, concat("Cannot sign in to ", shown_name(), ": ", clause.message, '.')};
  }
};

}  // namespace interlude::oauth
