#include "core/text/strings.h"
#include "core/text/text.h"
#include "terminal/commands/commands.h"

namespace interlude::terminal {
namespace {

Callback<void(Result<>)> report_sign_in(Session& session, const std::string& server,
                                        bool signed_in) {
  return [&session, server, signed_in](const Result<>& done) {
    if (!done) return session.fail(done.error());
    session.succeed(
        concat(signed_in ? "Signed in to " : "Signed out of ", quoted_name(server), '.'),
        json::object_of({{"server", json::quote(server)}, {"signedIn", json::boolean(signed_in)}}));
  };
}

}  // namespace

Handle start(Session& session, const Login& command) {
  session.note_activity(concat("Signing in to ", quoted_name(command.server), "…"));
  return session.broker().sign_in(command.server, report_sign_in(session, command.server, true));
}

Handle start(Session& session, const Logout& command) {
  session.note_activity(concat("Signing out of ", quoted_name(command.server), "…"));
  return session.broker().sign_out(command.server, report_sign_in(session, command.server, false));
}

}  // namespace interlude::terminal
