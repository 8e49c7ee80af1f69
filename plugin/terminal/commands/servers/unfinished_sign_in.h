#pragma once

#include "terminal/session.h"

/// A server may answer first, and expect the person to sign in afterwards. Stopping it with the
/// command would leave nobody to take the redirect.
namespace interlude::terminal {

bool may_have_unfinished_sign_in(Session& session, const Outcome& outcome);

/// `done` runs once the person has finished with every caught link that needs its server.
Handle await_unfinished_sign_in(Session& session, Callback<void()> done);

}  // namespace interlude::terminal
