#include "broker/broker.h"

#include <algorithm>
#include <utility>

#include "broker/server/server.h"
#include "core/text/strings.h"

namespace interlude::broker {

Broker::Broker(Ports ports, interaction::Prompter& prompter, interaction::Browser& browser,
               config::Sources sources)
    : interactions_(ports.clock, prompter, browser),
      configuration_(ports, interactions_, std::move(sources), [this] { apply_configuration(); }),
      services_{ports, interactions_, configuration_},
      announced_roots_(configuration_.sources().folders),
      following_links_(
          interactions_.on_change([this](const auto& changed) { note_link(changed); })) {}

Broker::~Broker() = default;

Handle Broker::request(Request request, Observer observer) {
  const Result<Server*> server = server_named(request.server);
  if (!server) return fail_soon(clock(), observer.done, server.error());
  return (*server)->request(std::move(request), std::move(observer));
}

Handle Broker::connect(const std::string& server, const SafeText& caller,
                       Callback<void(const Result<mcp::ServerInfo>&)> done,
                       Callback<void(bool)> parked) {
  const auto connected = [this, server, done = std::move(done)](const Result<rpc::Answer>& ending) {
    if (!ending) return done(ending.error());
    Server& running = *servers_.at(server);
    if (auto info = running.supervisor().status().info) return done(std::move(*info));
    done(Error{Reason::unavailable,
               concat(running.profile().subject(), " ended as soon as it started. See its log.")});
  };
  return request({.server = server, .caller = caller},
                 {.done = connected, .parked = std::move(parked)});
}

void Broker::stop(const std::string& server) {
  const auto found = servers_.find(server);
  if (found == servers_.end()) return;
  found->second->stop({Reason::unavailable, concat(found->second->profile().subject(),
                                                   " was stopped. It starts again on next use.")});
}

void Broker::refuse_requests_of(const std::string& server, const Error& remedy) {
  const auto found = servers_.find(server);
  if (found != servers_.end()) found->second->server_requests().refuse_all(remedy);
}

Handle Broker::sign_in(const std::string& server, const Callback<void(Result<>)>& done) {
  const Result<Server*> found = server_named(server);
  if (!found) return fail_soon(clock(), done, found.error());
  return (*found)->start_account_task(AccountGoal::sign_in, done);
}

Handle Broker::sign_out(const std::string& server, const Callback<void(Result<>)>& done) {
  const config::Entry* const entry = configuration_.listed(server);
  if (entry && entry->disabled && has_stored_sign_in(*entry)) {
    // It is kept out of `servers_`, where a call could start it.
    auto disabled = std::make_unique<Server>(services_, *entry);
    Handle task = disabled->start_account_task(AccountGoal::sign_out, done);
    return Handle::owning(std::pair(std::move(disabled), std::move(task)));
  }
  const Result<Server*> found = server_named(server);
  if (!found) return fail_soon(clock(), done, found.error());
  return (*found)->start_account_task(AccountGoal::sign_out, done);
}

Handle Broker::finish_refreshes(Callback<void()> done) {
  for (const auto& [name, server] : servers_) {
    if (const auto& remote = server->supervisor().remote()) remote->retire();
  }
  return services_.retired_accounts->finish(std::move(done));
}

void Broker::retry_all() {
  for (const auto& [name, server] : servers_) server->retry_all();
}

void Broker::focus_regained() {
  for (const auto& [name, server] : servers_) server->focus_regained();
}

void Broker::set_paused(bool paused) {
  if (paused) services_.pause.apply();
  std::vector<std::shared_ptr<mcp::Session>> sessions;
  for (const auto& [name, server] : servers_) {
    if (auto session = server->supervisor().session()) sessions.push_back(std::move(session));
  }
  // A flood fills the backlog before those behind it are read, so the order keeps changing: turned
  // round every time, which is enough for one flood, and moved on by one every other time.
  if (!paused && !sessions.empty()) {
    const size_t turn = resumptions_++;
    std::ranges::rotate(sessions,
                        sessions.begin() + static_cast<ptrdiff_t>(turn / 2 % sessions.size()));
    if (turn % 2 == 1) std::ranges::reverse(sessions);
  }
  for (const auto& session : sessions) session->set_paused(paused);
  if (!paused) services_.pause.release();
}

bool Broker::has_unfinished_links() const {
  return std::ranges::any_of(
      servers_, [](const auto& server) { return server.second->caught_links().is_unfinished(); });
}

ServerStatus Broker::status(const config::Entry& entry) const {
  using State = ServerStatus::State;
  if (entry.disabled) return {.state = State::disabled};
  if (entry.problem) return {.state = State::failed, .error = entry.problem->message};
  if (!configuration_.is_trusted(entry)) return {.state = State::untrusted};
  const auto found = servers_.find(entry.name);
  return found == servers_.end() ? ServerStatus() : found->second->supervisor().status();
}

const mcp::ServerInfo* Broker::info_of(const std::string& server) const {
  const auto found = servers_.find(server);
  const auto session = found == servers_.end() ? nullptr : found->second->supervisor().session();
  return session ? &session->info() : nullptr;
}

bool Broker::has_stored_sign_in(const config::Entry& entry) const {
  return RemoteAccess::has_stored_sign_in(services_, entry);
}

std::vector<SafeText> Broker::log_of(const std::string& server) const {
  const auto found = servers_.find(server);
  return found == servers_.end() ? std::vector<SafeText>() : found->second->log().lines();
}

SafeText Broker::redacted(const std::string& server, const SafeText& line) const {
  return servers_.at(server)->stored_log().redact(line);
}

void Broker::set_client(Client client) {
  if (client == services_.client) return;
  services_.client = std::move(client);
  if (!presence_) {
    presence_.emplace(services_.ports);
    following_changes_ = on_change([this] { post_presence(); });
  }
  post_presence();
}

// Each call that joins a prompt changes it too, and thousands may.
void Broker::note_link(const interaction::Interaction& changed) {
  const auto server = servers_.find(changed.question.server);
  if (!changed.link() || server == servers_.end()) return;
  const std::pair step(changed.id, changed.state);
  if (std::exchange(noted_link_, step) != step)
    server->second->note_link(changed.link()->link.domain);
}

void Broker::post_presence() {
  const Client& client = services_.client;
  history::RunningClient running{.kind = client.kind, .name = client.name};
  for (const Path& folder : configuration_.sources().folders) {
    running.folders.push_back(safe_text(folder));
  }
  for (const config::Entry& entry : configuration_.entries()) {
    if (client.only_server.value_or(entry.name) != entry.name) continue;
    running.servers.push_back({safe_text(entry.name), name_of(status(entry).state)});
  }
  presence_->post(std::move(running));
}

Result<Server*> Broker::server_named(const std::string& name) {
  if (const auto found = servers_.find(name); found != servers_.end()) return found->second.get();

  // The entry may have been saved a moment ago.
  if (!configuration_.find(name)) configuration_.reload();
  const Result<const config::Entry*> entry = configuration_.find(name);
  if (!entry) return entry.error();
  return servers_.emplace(name, std::make_unique<Server>(services_, **entry)).first->second.get();
}

void Broker::announce_roots() {
  for (const auto& [name, server] : servers_) {
    if (const auto session = server->supervisor().session()) session->roots_changed();
  }
}

void Broker::apply_configuration() {
  const auto& folders = configuration_.sources().folders;
  const bool roots_changed = std::exchange(announced_roots_, folders) != folders;

  std::vector<std::unique_ptr<Server>> outdated;
  for (auto next = servers_.begin(); next != servers_.end();) {
    const Result<const config::Entry*> entry = configuration_.find(next->first);
    Server& server = *next->second;
    const bool lost_trust =
        entry && server.supervisor().was_prepared() && !configuration_.is_trusted(**entry);
    if (!entry) services_.session_settings.erase(next->first);
    if (!entry || **entry != server.profile().entry || lost_trust) {
      outdated.push_back(std::move(servers_.extract(next++).mapped()));
      continue;
    }
    if (const auto& remote = server.supervisor().remote()) remote->apply_settings();
    ++next;
  }
  if (roots_changed) announce_roots();

  for (const auto& server : outdated) {
    server->stop({Reason::unavailable,
                  concat(server->profile().subject(),
                         " was stopped, as its entry or its trust has changed. Call it again.")});
  }
  services_.announce_change();
}

}  // namespace interlude::broker
