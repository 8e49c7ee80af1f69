#include <algorithm>

#include "config/trust/worktrees.h"
#include "core/json/json.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "terminal/commands/commands.h"

namespace interlude::terminal {
namespace {

struct Standing {
  config::Approval entry;
  bool trusted = false;
};

/// This workspace's entries as they now stand, then the approvals given elsewhere.
std::vector<Standing> standings(const config::Configuration& configuration,
                                const std::vector<config::Approval>& approvals) {
  std::vector<Standing> all;
  for (const config::Entry& entry : configuration.entries()) {
    if (entry.scope != config::Entry::Scope::workspace) continue;
    all.push_back({{entry.file, entry.name}, configuration.is_trusted(entry)});
  }
  for (const config::Entry& entry : configuration.declined_entries()) {
    all.push_back({{entry.file, entry.name}, false});
  }
  for (const config::Approval& approval : approvals) {
    const bool listed = std::ranges::any_of(all, [&](const Standing& standing) {
      return standing.entry.file == approval.file && standing.entry.server == approval.server;
    });
    if (!listed) all.push_back({approval, true});
  }
  return all;
}

void report_trust(Session& session, const std::string& server, bool trusted,
                  std::string_view predicate) {
  session.succeed(
      concat(quoted_name(server), ' ', predicate),
      json::object_of({{"server", json::quote(server)}, {"trusted", json::boolean(trusted)}}));
}

Result<> revoke(Session& session, const RevokeTrust& command) {
  config::Configuration& configuration = session.broker().configuration();
  Files& files = session.ports().files;
  const auto approvals = configuration.approvals();
  if (!approvals) return approvals.error();

  std::vector<Path> scope;
  if (command.file) {
    scope.push_back(files.canonical(*command.file));
  } else {
    for (const auto& file : configuration.files()) {
      scope.push_back(files.canonical(file.path));
      for (const Path& same : config::paths_in_repository(files, file.path)) {
        scope.push_back(files.canonical(same));
      }
    }
  }

  bool revoked = false;
  std::optional<std::string> elsewhere;
  for (const config::Approval& approval : *approvals) {
    if (approval.server != command.server) continue;
    if (std::ranges::count(scope, files.canonical(approval.file)) == 0) {
      elsewhere = approval.file;
      continue;
    }
    if (Result<> done = configuration.revoke(approval); !done) return done;
    revoked = true;
  }
  if (revoked) return {};
  return Error{Reason::invalid,
               concat("No server named ", quoted_name(command.server), " is trusted ",
                      command.file ? "in that file. " : "in this workspace. ",
                      elsewhere ? concat("For the one elsewhere, add --file ",
                                         shell_word(*elsewhere, "FILE"))
                                : "`interlude trust` lists those that are.")};
}

}  // namespace

Handle start(Session& session, const ListTrust& /*command*/) {
  const config::Configuration& configuration = session.broker().configuration();
  const auto approvals = configuration.approvals();
  if (!approvals) {
    session.fail(approvals.error());
    return {};
  }
  json::Array servers;
  std::vector<std::vector<std::string>> rows;
  for (const auto& [entry, trusted] : standings(configuration, *approvals)) {
    servers.emplace_back(json::Object{
        {"server", entry.server}, {"file", valid_utf8(entry.file)}, {"trusted", trusted}});
    rows.push_back(
        {safe_text(entry.server), trusted ? "trusted" : "untrusted", safe_text(entry.file)});
  }
  if (session.flags().json) {
    session.finish({.output = json::serialize(json::Object{{"servers", servers}}).as_line()});
    return {};
  }
  if (rows.empty())
    session.console().say("This workspace has no servers, and none is trusted elsewhere.");
  session.finish({.output = session.page().table(rows).text()});
  return {};
}

Handle start(Session& session, const Trust& command) {
  config::Configuration& configuration = session.broker().configuration();
  Result<const config::Entry*> found = configuration.find(command.server);
  for (const config::Entry& declined : configuration.declined_entries()) {
    if (declined.name == command.server) found = &declined;
  }
  if (!found) {
    session.fail(found.error());
    return {};
  }
  const config::Entry entry = **found;
  if (configuration.is_trusted(entry)) {
    const bool own = entry.scope != config::Entry::Scope::workspace;
    report_trust(session, entry.name, true,
                 own ? "is in your own file, so it needs no approval." : "is already trusted.");
    return {};
  }

  return configuration.ask_for_trust(entry, [&session, entry](const Result<>& trusted) {
    if (!trusted) return session.fail(trusted.error());
    report_trust(session, entry.name, true, "is trusted until its entry changes.");
  });
}

Handle start(Session& session, const RevokeTrust& command) {
  if (const Result<> revoked = revoke(session, command); revoked) {
    report_trust(session, command.server, false, "is no longer trusted.");
  } else {
    session.fail(revoked.error());
  }
  return {};
}

}  // namespace interlude::terminal
