#pragma once

#include "core/text/text.h"
#include "terminal/session.h"

namespace interlude::terminal {

/// A command ends at once, or is work that will finish the session unless it is dropped first.
using Started = std::variant<Outcome, Error, Handle>;

template <typename Work, typename... Arguments>
Handle start_work(Arguments&&... arguments) {
  return Handle::owning(std::make_unique<Work>(std::forward<Arguments>(arguments)...));
}

Started start(Session& session, const List& command);
Started start(Session& session, const Call& command);
Started start(Session& session, const Login& command);
Started start(Session& session, const Logout& command);
Started start(Session& session, const ListTrust& command);
Started start(Session& session, const Trust& command);
Started start(Session& session, const RevokeTrust& command);
Started start(Session& session, const Inbox& command);
Started start(Session& session, const Doctor& command);
Started start(Session& session, const CheckUrl& command);
Started start(Session& session, const Setup& command);
Started start(Session& session, const Demo& command);
Started start(Session& session, const ReadResource& command);
Started start(Session& session, const GetPrompt& command);
Started start(Session& session, const AddServer& command);
Started start(Session& session, const RemoveServer& command);
Started start(Session& session, const Import& command);
Started start(Session& session, const SetSecret& command);
Started start(Session& session, const RemoveSecret& command);
Started start(Session& session, const ListSecrets& command);
Started start(Session& session, const Status& command);
Started start(Session& session, const History& command);
Started start(Session& session, const Log& command);
Started start(Session& session, const Complete& command);

}  // namespace interlude::terminal
