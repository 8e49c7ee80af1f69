#pragma once

#include "terminal/command.h"
#include "terminal/session.h"

/// Each starts a command, which ends by finishing the session: at once, or later unless its handle
/// is dropped first.
namespace interlude::terminal {

Handle start(Session& session, const List& command);
Handle start(Session& session, const Call& command);
Handle start(Session& session, const Login& command);
Handle start(Session& session, const Logout& command);
Handle start(Session& session, const ListTrust& command);
Handle start(Session& session, const Trust& command);
Handle start(Session& session, const RevokeTrust& command);
Handle start(Session& session, const Inbox& command);
Handle start(Session& session, const Doctor& command);
Handle start(Session& session, const CheckUrl& command);
Handle start(Session& session, const Setup& command);
Handle start(Session& session, const Demo& command);
Handle start(Session& session, const ReadResource& command);
Handle start(Session& session, const GetPrompt& command);
Handle start(Session& session, const AddServer& command);
Handle start(Session& session, const RemoveServer& command);
Handle start(Session& session, const Import& command);
Handle start(Session& session, const SetSecret& command);
Handle start(Session& session, const RemoveSecret& command);
Handle start(Session& session, const ListSecrets& command);
Handle start(Session& session, const Status& command);
Handle start(Session& session, const History& command);
Handle start(Session& session, const Log& command);
Handle start(Session& session, const Complete& command);

}  // namespace interlude::terminal
