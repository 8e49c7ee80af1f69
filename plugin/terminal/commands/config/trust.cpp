#include <algorithm>

#include "config/trust/worktrees.h"
#include "core/json/json.h"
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

json::OwnedText trust_view(const std::string& server, bool trusted) {
  return json::object_of({{"server", json::quote(server)}, {"trusted", json::boolean(trusted)}});
}

}  // namespace

Started start(Session& session, const ListTrust& /*command*/) {
  const config::Configuration& configuration = session.broker().configuration();
  json::Array servers;
  Rows rows;
  for (const auto& [entry, trusted] : standings(configuration, configuration.approvals())) {
    servers.emplace_back(json::Object{
        {"server", entry.server}, {"file", valid_utf8(entry.file)}, {"trusted", trusted}});
    rows.push_back(
        {safe_text(entry.server), trusted ? "trusted" : "untrusted", safe_text(entry.file)});
  }
  if (rows.empty() && !session.flags().json) {
    session.console().say("This workspace has no servers, and none is trusted elsewhere.");
  }
  return session.success(session.page().table(rows),
                         json::serialize(json::Object{{"servers", servers}}));
}

Started start(Session& session, const Trust& command) {
  config::Configuration& configuration = session.broker().configuration();
  Result<const config::Entry*> found = configuration.find(command.server);
  for (const config::Entry& declined : configuration.declined_entries()) {
    if (declined.name == command.server) found = &declined;
  }
  if (!found) return found.error();
  const config::Entry entry = **found;
  const SafeText name = quoted_name(entry.name);
  const json::OwnedText view = trust_view(entry.name, true);
  if (!configuration.is_trusted(entry)) {
    return configuration.ask_for_trust(
        entry, session.finisher(name + " is trusted until its entry changes.", view));
  }
  const bool is_own = entry.scope != config::Entry::Scope::workspace;
  return session.success(
      name + (is_own ? " is in your own file, so it needs no approval." : " is already trusted."),
      view);
}

Started start(Session& session, const RevokeTrust& command) {
  config::Configuration& configuration = session.broker().configuration();
  Files& files = session.ports().files;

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
  for (const config::Approval& approval : configuration.approvals()) {
    if (approval.server != command.server) continue;
    if (std::ranges::count(scope, files.canonical(approval.file)) == 0) {
      elsewhere = approval.file;
      continue;
    }
    if (Result<> done = configuration.revoke(approval); !done) return done.error();
    revoked = true;
  }
  if (revoked) {
    return session.success(concat(quoted_name(command.server), " is no longer trusted."),
                           trust_view(command.server, false));
  }
  return Error{Reason::invalid,
               concat("No server named ", quoted_name(command.server), " is trusted ",
                      command.file ? "in that file. " : "in this workspace. ",
                      elsewhere ? concat("For the one elsewhere, add --file ",
                                         shell_word(*elsewhere, "FILE"))
                                : "`interlude trust` lists those that are.")};
}

}  // namespace interlude::terminal
