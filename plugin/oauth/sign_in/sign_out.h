#pragma once

#include "oauth/context.h"

namespace interlude::oauth {

/// Forgets the account in every window, and then has the provider revoke its tokens if it can.
/// Dropping the handle gives up the revocation, but not the forgetting.
Handle sign_out(Context& context, Callback<void(Result<>)> done);

}  // namespace interlude::oauth
