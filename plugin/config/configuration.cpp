#include "config/configuration.h"

#include <algorithm>

#include "config/edit/typed_entry.h"
#include "config/parse/entry_template.h"
#include "config/precedence.h"
#include "config/resolve/address.h"
#include "config/resolve/inputs.h"
#include "core/errors.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

/// As its agent would start it from here.
Result<Wrapping> wrapping_of(const WrappedEntry& entry, const Host& host) {
  const EntryTemplate server = read_entry_template(entry.server);
  if (!server.is_remote) return Wrapping{.name = entry.name, .command = {server.command}};

  const Variables variables{host};
  const Result<std::string> url = variables.expand(server.http.url);
  if (!url)
    return unavailable("The URL of ", quoted_name(entry.name), " in ", entry.tool, ' ',
                       url.error().message, '.');
  Wrapping wrapping{.name = entry.name, .url = *url, .prefers_sse = server.http.prefers_sse};
  // A key that only the agent has must not stand in the way of signing out.
  for (const auto& [header, written] : server.http.headers) {
    const Result<std::string> value = variables.expand(written);
    wrapping.headers.push_back(concat(header, ": ", value ? *value : ""));
  }
  return wrapping;
}

}  // namespace

Handle Configuration::prepare(const Entry& entry, const SafeText& caller,
                              Callback<void(Result<ServerAddress>)> done) {
  if (entry.scope == Entry::Scope::built_in) {
    const Result<ServerAddress> address =
        sources().wrapped ? sources().wrapped->address(ports_.host, settings().allow_hosts)
                          : ServerAddress(built_in_.at(entry.name));
    return ports_.clock.after({}, [address, done = std::move(done)] { done(address); });
  }
  return Handle::owning(std::make_unique<Preparation>(
      Preparation::Context{trust_context(entry), inputs_, filled_[entry.name], sources().folders,
                           settings().allow_hosts},
      entry, caller, std::move(done)));
}

Handle Configuration::ask_for_trust(const Entry& entry, Callback<void(Result<>)> done) {
  return Handle::owning(std::make_unique<TrustRequest>(
      trust_context(entry), entry, "",
      [this, entry, done = std::move(done)](const Result<>& trusted) {
        done(trusted ? trust_.check_stored(entry) : trusted);
      }));
}

std::optional<HttpAddress> Configuration::peek_address(const Entry& entry) const {
  struct UnknownValues final : SlowValues {
    Result<std::string> input(const std::string&) override { return "unknown"; }
    Result<std::string> output_of(const Command&) override { return "unknown"; }
  } unknown;
  if (!entry.is_remote || !is_trusted(entry)) return std::nullopt;
  const auto address = resolve_address(
      entry, {ports_.host, entry.folder, sources().folders, {}, &unknown, entry.is_restricted},
      ports_.files, settings().allow_hosts);
  const auto* const http = address ? std::get_if<HttpAddress>(&*address) : nullptr;
  return http ? std::optional(*http) : std::nullopt;
}

Result<std::string> Configuration::include_wrapped_server(const std::string& name) {
  if (sources().only_file || listed(name)) return name;
  std::optional<Wrapping> found;
  for (const WrappedEntry& entry : find_wrapped_entries(ports_, sources().folders, name)) {
    const Result<Wrapping> next = wrapping_of(entry, ports_.host);
    if (!next) return next.error();
    if (!found || !found->is_remote()) found = *next;
    if (next->is_remote() && (next->url != found->url || next->name != found->name)) {
      return invalid(
          "The server ", quoted_name(name), " of ", entry.tool,
          " is not the one that another agent has under that name. Choose one with `interlude add ",
          shell_word(entry.name), " URL`, and run this again.");
    }
  }
  if (!found) return name;
  Sources widened = sources();
  widened.wrapped = WrappedServer{*found};
  set_sources(std::move(widened));
  return found->name;
}

bool Configuration::is_wrapped_by_agent(const Entry& entry) const {
  const std::optional<HttpAddress> address = peek_address(entry);
  const std::string name = entry.wrapped_as.value_or(entry.name);
  const auto is_same = [&](const WrappedEntry& other) {
    const Result<Wrapping> wrapping = wrapping_of(other, ports_.host);
    return wrapping && wrapping->name == name && wrapping->url == address->url;
  };
  return address &&
         std::ranges::any_of(find_wrapped_entries(ports_, sources().folders, name), is_same);
}

std::vector<DeclaredInput> Configuration::inputs() const {
  std::vector<DeclaredInput> all;
  for (const auto& file : watched_) {
    for (const auto& [id, declaration] : file->contents().inputs) {
      all.push_back({inputs_.name_of(file->origin().path, id), declaration});
    }
  }
  return all;
}

void Configuration::forget_inputs(const Entry& entry) {
  for (const auto& [id, declaration] : declared_inputs(entry.definition)) {
    (void)inputs_.save(inputs_.name_of(entry.file, id), std::nullopt, [](const Result<>&) {});
  }
}

Handle Configuration::add_server(const std::string& name, std::string_view target,
                                 Callback<void(Result<>)> done) {
  return add_server(addition_for({name, {std::string(target)}}, ports_.host), std::move(done));
}

Handle Configuration::add_server(const Result<Addition>& addition, Callback<void(Result<>)> done) {
  return edit(addition ? Result<Edit>(adding({*addition})) : addition.error(), std::move(done));
}

Handle Configuration::remove_server(const std::string& name, Callback<void(Result<>)> done) {
  reload();
  return edit(removal_of(name), std::move(done));
}

std::vector<Importable> Configuration::importable() const {
  return find_importable(ports_, sources().folders, user_contents());
}

Handle Configuration::import_servers(const Path& file, const std::vector<std::string>& servers,
                                     Callback<void(Result<>)> done) {
  const auto found = additions_to_import(ports_, sources().folders, user_contents(), file, servers);
  if (found && found->empty()) return ports_.clock.after({}, [done] { done({}); });
  return edit(found ? Result<Edit>(adding(*found)) : found.error(), std::move(done));
}

TrustRequest::Context Configuration::trust_context(const Entry& entry) {
  TrustRequest::Context context{ports_, trust_, declined_, questions_, settings().wait_time};
  if (replaced_.contains(entry.name)) context.replaced = replaced_.at(entry.name);
  return context;
}

Result<Edit> Configuration::removal_of(const std::string& name) const {
  const Entry* const entry = listed(name);
  if (!entry) return unknown_server(name, false);
  if (entry->scope != Entry::Scope::user || entry->file != user_file()) {
    return invalid("The server ", quoted_name(name), " is not in your own file",
                   entry->file.empty()
                       ? ", so it cannot be removed."
                       : concat(". To remove it, edit ", safe_text(entry->file), '.'));
  }
  for (const auto& project : user_contents().projects) {
    const auto in_use = project_entries({.projects = {project}}, sources().folders, ports_.files);
    if (std::ranges::count(in_use, name, &Entry::name) == 0) continue;
    return removing(name, project.first, ports_.host);
  }
  return removing(name, {}, ports_.host);
}

Handle Configuration::edit(const Result<Edit>& change, Callback<void(Result<>)> done) {
  if (!change) return ports_.clock.after({}, [change, done] { done(change.error()); });
  return edit_file(ports_, user_file(), *change, [this, done = std::move(done)](Result<> edited) {
    reload();
    done(std::move(edited));
  });
}

}  // namespace interlude::config
