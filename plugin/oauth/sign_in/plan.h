#pragma once

#include <set>

#include "core/server_address.h"
#include "link/url.h"
#include "oauth/provider/provider.h"
#include "oauth/storage/credentials.h"

/// What a sign-in asks of the provider, and by which grant. Nothing here does any work.
namespace interlude::oauth {

using Grant = OAuthSettings::Grant;

struct SignInPlan {
  Provider provider;
  /// Never `automatic`.
  Grant grant = Grant::authorization_code;
  /// Those that the server or the entry wants: see `with_offline_access`.
  Scopes scopes;
  OfflineAccess offline_access = OfflineAccess::usual;
  /// The user is signed in, and is asked for more access.
  bool is_step_up = false;
  std::set<SafeText> callers;
  /// A sentence for the prompt, on why the stored sign-in will not do. Optional.
  SafeText remark;
};

/// Fails, with a clause, if the provider and the entry have no grant in common.
Result<Grant> choose_grant(const OAuthSettings& settings, const Provider& provider,
                           bool is_browser_elsewhere);
/// Fails, with a clause, if the authorization code grant is not offered or not safe.
Result<> check_code_grant(const Provider& provider);

/// `challenged` are those that the server has named, and `lacks_scope` says that it wants them on
/// top of what it has.
Scopes choose_scopes(const OAuthSettings& settings, const Provider& provider,
                     const Credentials& held, const Scopes& challenged, bool lacks_scope);
/// The plan's scopes, and `offline_access` if it is ours to add and may help.
Scopes with_offline_access(const OAuthSettings& settings, const SignInPlan& plan,
                           const Client& client);

/// What the sign-in link asks for, for `client` and its scopes.
link::QueryPairs authorization_parameters(const OAuthSettings& settings, const SignInPlan& plan,
                                          const Credentials& credentials);
/// Whether that asks for a refresh token.
bool asks_for_offline_access(const Provider& provider, const Scopes& scopes);

}  // namespace interlude::oauth
