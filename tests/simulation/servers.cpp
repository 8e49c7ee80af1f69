#include "servers.h"

namespace interlude::simulation {

Servers::Servers(Scene& scene) : scene_(scene), guard_(scene) {
  add("mail", true);
  if (scene.dice.percent(30)) add("docs", false);

  const int request_seconds = scene.dice.one_of({3, 10, 30});
  const int wait_seconds = scene.dice.one_of({5, 15, 30});
  settings_ =
      concat(R"({"requestSeconds":)", request_seconds, R"(,"waitSeconds":)", wait_seconds, '}');
  scene.journal.note("settings are ", settings_);
  write_config();

  scene.world.keyring.absent = scene.dice.percent(50);
  scene.world.http.handler = [this](const auto& exchange) { route(*exchange); };
  scene.world.processes.on_spawn = [this](const auto& child) {
    programs_.at(child->command.program).adopt(*child);
  };
}

config::Sources Servers::sources() {
  return {.folders = {"/home/user/project"}};
}

void Servers::add(const std::string& name, bool may_be_guarded) {
  const Dialect dialect = scene_.dice.one_of(
      {Dialect::user_interaction, Dialect::elicitation, Dialect::input_required, Dialect::caught});
  scene_.journal.note(name, " is a server");
  Door& door = add_door(services_.emplace_back(scene_, name, dialect), may_be_guarded);
  entries_.push_back({name, &door, scene_.chance("entry needs trust", 15)});
}

Door& Servers::add_door(Service& service, bool may_be_guarded) {
  const std::string_view dialect = name_of(service.dialect());
  if (scene_.dice.percent(service.dialect() == Dialect::caught ? 80 : 40)) {
    scene_.record(concat(dialect, " over stdio"));
    return programs_.try_emplace(service.name(), scene_, service).first->second;
  }

  HttpDoor::Options options{.url = concat("https://", service.name(), ".example.com/mcp"),
                            .is_legacy = !service.is_stateless() && scene_.dice.percent(20)};
  scene_.record(concat(dialect, options.is_legacy ? " over HTTP+SSE" : " over HTTP"));
  if (may_be_guarded && scene_.dice.percent(40)) {
    scene_.record(concat(dialect, " with sign-in"));
    options.url = testing::FakeProvider::server_url;
    options.admits = [this](testing::FakeExchange& exchange) { return guard_.admits(exchange); };
  }
  return sites_.emplace_back(scene_, service, std::move(options));
}

void Servers::route(testing::FakeExchange& exchange) {
  for (HttpDoor& site : sites_) {
    if (exchange.request.url.starts_with(site.url())) return site.receive(exchange);
  }
  guard_.receive(exchange);
}

std::optional<std::string> Servers::visit(const std::string& url) {
  if (url.starts_with(testing::FakeProvider::issuer)) return guard_.approve(url);
  for (Service& service : services_) service.visit(url);
  return std::nullopt;
}

void Servers::make_trouble() {
  scene_.dice.among(services_).make_trouble();
  scene_.dice.among(entries_).door->make_trouble();
  guard_.make_trouble();

  testing::FakeHttp& network = scene_.world.http;
  if (sites_.empty() || !scene_.chance("network goes down", 8)) return;
  network.unreachable = Error{Reason::unavailable, "the network is down"};
  scene_.later([this, &network] {
    scene_.journal.note("the network is back");
    network.unreachable.reset();
  });
}

void Servers::edit_config() {
  Entry& entry = scene_.dice.among(entries_);
  entry.is_removed = !entry.is_removed && scene_.dice.percent(20);
  entry.edition += scene_.dice.percent(70) ? 1 : 0;
  scene_.journal.note(entry.name, entry.is_removed ? " is removed, at" : " is at", " edition ",
                      entry.edition);
  write_config();
}

void Servers::write_config() {
  std::string own = "{}";
  std::string workspace = "{}";
  for (const Entry& entry : entries_) {
    if (entry.is_removed) continue;
    const std::string excluded = concat("[\"tool", entry.edition, "\"]");
    const std::string text = json::edited(entry.door->entry(), {{"excludeTools", excluded}});
    std::string& servers = entry.is_in_workspace ? workspace : own;
    servers = json::edited(servers, {{entry.name, text}});
  }
  scene_.world.files.put("/home/user/.config/interlude/mcp.json",
                         json::object_of({{"servers", own}, {"interlude", settings_}}));
  scene_.world.files.put("/home/user/project/.mcp.json", json::object_of({{"servers", workspace}}));
}

}  // namespace interlude::simulation
