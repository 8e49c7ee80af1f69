#include "terminal/commands/commands.h"

namespace interlude::terminal {
namespace {

Started sign_in_or_out(Session& session, const std::string& server, bool signs_in) {
  const Result<std::string> name = session.broker().configuration().include_wrapped_server(server);
  if (!name) return name.error();
  session.note_activity(
      concat(signs_in ? "Signing in to " : "Signing out of ", quoted_name(server), "…"));
  const auto report = session.finisher(
      concat(signs_in ? "Signed in to " : "Signed out of ", quoted_name(server), '.'),
      json::object_of({{"server", json::quote(server)}, {"signedIn", json::boolean(signs_in)}}));
  return signs_in ? session.broker().sign_in(*name, report)
                  : session.broker().sign_out(*name, report);
}

}  // namespace

Started start(Session& session, const Login& command) {
  return sign_in_or_out(session, command.server, true);
}

Started start(Session& session, const Logout& command) {
  return sign_in_or_out(session, command.server, false);
}

}  // namespace interlude::terminal
