#include "servers.h"

#include <algorithm>

#include "support/raw_json.h"

namespace interlude::simulation {

Servers::Servers(Context& context) : context_(context), auth_server_(context) {
  add("mail", true);
  if (context.random.percent(30)) add("docs", false);

  const int request_seconds = context.random.one_of({3, 10, 30});
  const int wait_seconds = context.random.one_of({5, 15, 30});
  settings_ =
      concat(R"({"requestSeconds":)", request_seconds, R"(,"waitSeconds":)", wait_seconds, '}');
  context.journal.note("settings are ", settings_);
  write_config();

  context.world.keyring.absent = context.random.percent(50);
  context.world.http.handler = [this](const auto& exchange) { route(*exchange); };
  context.world.processes.on_spawn = [this](const auto& child) {
    programs_.at(child->command.program).adopt(*child);
  };
}

config::Sources Servers::sources() {
  return {.folders = {"/home/user/project"}};
}

void Servers::add(const std::string& name, bool may_be_guarded) {
  const Dialect dialect = context_.random.one_of(
      {Dialect::user_interaction, Dialect::elicitation, Dialect::input_required, Dialect::caught});
  context_.journal.note(name, " is a server");
  Endpoint& endpoint =
      add_endpoint(services_.emplace_back(context_, name, dialect), may_be_guarded);
  entries_.push_back({name, &endpoint, context_.chance("entry needs trust", 15)});
}

Endpoint& Servers::add_endpoint(Service& service, bool may_be_guarded) {
  const std::string_view dialect = name_of(service.dialect());
  if (context_.random.percent(service.dialect() == Dialect::caught ? 80 : 40)) {
    context_.record(concat(dialect, " over stdio"));
    return programs_.try_emplace(service.name(), context_, service).first->second;
  }

  HttpEndpoint::Options options{
      .url = concat("https://", service.name(), ".example.com/mcp"),
      .is_legacy = !service.is_stateless() && context_.random.percent(20)};
  context_.record(concat(dialect, options.is_legacy ? " over HTTP+SSE" : " over HTTP"));
  if (may_be_guarded && context_.random.percent(40)) {
    context_.record(concat(dialect, " with sign-in"));
    options.url = testing::FakeProvider::server_url;
    options.admits = [this](testing::FakeExchange& exchange) {
      return auth_server_.admits(exchange);
    };
  }
  return sites_.emplace_back(context_, service, std::move(options));
}

void Servers::route(testing::FakeExchange& exchange) {
  for (HttpEndpoint& site : sites_) {
    if (exchange.request.url.starts_with(site.url())) return site.receive(exchange);
  }
  auth_server_.receive(exchange);
}

std::optional<std::string> Servers::visit(const std::string& url) {
  if (url.starts_with(testing::FakeProvider::issuer)) return auth_server_.approve(url);
  for (Service& service : services_) service.visit(url);
  return std::nullopt;
}

bool Servers::cannot_announce(const std::string& url) const {
  return std::ranges::any_of(services_,
                             [&](const Service& one) { return one.cannot_announce(url); });
}

void Servers::make_trouble() {
  context_.random.among(services_).make_trouble();
  context_.random.among(entries_).endpoint->make_trouble();
  auth_server_.make_trouble();

  testing::FakeHttp& network = context_.world.http;
  if (sites_.empty() || !context_.chance("network goes down", 8)) return;
  network.unreachable = Error{Reason::unavailable, "the network is down"};
  context_.later([this, &network] {
    context_.journal.note("the network is back");
    network.unreachable.reset();
  });
}

void Servers::edit_config() {
  Entry& entry = context_.random.among(entries_);
  entry.is_removed = !entry.is_removed && context_.random.percent(20);
  entry.edition += context_.random.percent(70) ? 1 : 0;
  context_.journal.note(entry.name, entry.is_removed ? " is removed, at" : " is at", " edition ",
                        entry.edition);
  write_config();
}

void Servers::restore() {
  for (Entry& entry : entries_) entry.is_removed = false;
  settings_ = "{}";
  context_.journal.note("the config is restored");
  write_config();
}

void Servers::write_config() {
  std::string own = "{}";
  std::string workspace = "{}";
  for (const Entry& entry : entries_) {
    if (entry.is_removed) continue;
    const std::string excluded = concat("[\"tool", entry.edition, "\"]");
    const std::string text =
        json::edited(RawJson(entry.endpoint->entry()), {{"excludeTools", RawJson(excluded)}});
    std::string& servers = entry.is_in_workspace ? workspace : own;
    servers = json::edited(RawJson(servers), {{entry.name, RawJson(text)}});
  }
  context_.world.files.put(
      "/home/user/.config/interlude/mcp.json",
      json::object_of({{"servers", RawJson(own)}, {"interlude", RawJson(settings_)}}));
  context_.world.files.put("/home/user/project/.mcp.json",
                           json::object_of({{"servers", RawJson(workspace)}}));
}

}  // namespace interlude::simulation
