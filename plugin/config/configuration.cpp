#include "config/configuration.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "config/edit/import.h"
#include "config/edit/typed_entry.h"
#include "config/precedence.h"
#include "config/resolve/address.h"
#include "config/resolve/inputs.h"
#include "config/resolve/preparation.h"
#include "config/trust/trust_request.h"
#include "config/watched_file.h"
#include "config/workspace.h"
#include "core/path.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {

struct Configuration::State {
  State(Ports given, interaction::Interactions& interactions, Callback<void()> listener)
      : ports(given),
        changed(std::move(listener)),
        trust(given, "trust"),
        declined(given, "declined"),
        questions(interactions),
        inputs(given) {}

  Path user_file() const {
    if (!sources.only_file) return ports.host.config_folder() / "mcp.json";
    return ports.host.working_directory() / *sources.only_file;
  }

  std::vector<WatchedFile::Origin> origins() const {
    std::vector<WatchedFile::Origin> wanted;
    if (sources.only_file || sources.read_user) {
      wanted.push_back({user_file(), Entry::Scope::user,
                        sources.folders.empty() ? "" : sources.folders.front(),
                        sources.only_file.has_value()});
    }
    if (sources.only_file || sources.wrapped || !sources.read_workspace) return wanted;
    for (const Path& folder : sources.folders) {
      // Trust goes by this path. A link to the folder shares it, and a link to the file does not.
      const Path real_folder = ports.files.canonical(folder);
      for (const std::string_view name : workspace_files) {
        Path path = real_folder / name;
        if (std::ranges::find(wanted, path, &WatchedFile::Origin::path) != wanted.end()) continue;
        wanted.push_back({std::move(path), Entry::Scope::workspace, folder});
      }
    }
    return wanted;
  }

  void open(Sources wanted) {
    for (Path& folder : wanted.folders) folder = folder.without_final_slash();
    publish(sources, std::move(wanted));
    std::vector<std::unique_ptr<WatchedFile>> before = std::exchange(watched, {});
    for (WatchedFile::Origin& origin : origins()) {
      const auto kept = std::ranges::find_if(
          before, [&](const auto& file) { return file && file->origin() == origin; });
      watched.push_back(kept != before.end() ? std::move(*kept)
                                             : std::make_unique<WatchedFile>(
                                                   ports, std::move(origin), [this] { update(); }));
    }
  }

  /// Every entry that applies here, those of one name included.
  std::vector<Entry> candidates() const {
    std::vector<Entry> all;
    all.reserve(built_in.size() + 1);
    if (sources.wrapped) all.push_back(sources.wrapped->entry(ports.host));
    for (const auto& [name, command] : built_in) {
      all.push_back({.name = name,
                     .scope = Entry::Scope::built_in,
                     .summary = safe_text(Path(command.program).name())});
    }
    for (const auto& file : watched) {
      for (Entry entry : file->contents().entries) {
        if (entry.scope == Entry::Scope::user) refuse_if_hidden(entry);
        all.push_back(std::move(entry));
      }
    }
    return all;
  }

  /// A call that is meant for the workspace's server must not reach the user's by a syntax error.
  void refuse_if_hidden(Entry& entry) const {
    for (const auto& file : watched) {
      if (entry.problem || !file->may_hide(entry.name)) continue;
      entry.problem =
          Error{Reason::unavailable, concat(*file->failure(), " That file may replace your own ",
                                            quoted_name(entry.name), ", so correct it first.")};
    }
  }

  void choose_entries() {
    const Contents* const own = user_contents();
    const auto of_projects =
        own ? project_entries(*own, sources.folders, ports.files) : std::vector<Entry>();
    Chosen chosen = choose_by_name(candidates(), of_projects, [this](const Entry& entry) {
      return declined.trusts(entry) && !trust.trusts(entry);
    });
    for (Entry& entry : chosen.entries) {
      if (sources.read_workspace || entry.scope != Entry::Scope::user) continue;
      entry.folder = ports.host.home();
      entry.is_restricted = true;
    }
    publish(entries, std::move(chosen.entries));
    publish(declined_entries, std::move(chosen.declined));
    replaced = std::move(chosen.replaced);
  }

  TrustRequest::Context trust_context(const Entry& entry) {
    const auto found = replaced.find(entry.name);
    return {ports.clock,
            trust,
            questions,
            settings.wait_time,
            found == replaced.end() ? std::nullopt : std::optional(found->second),
            declined};
  }

  Handle edit(Result<Edit> change, Callback<void(Result<>)> done) {
    if (!change) {
      return ports.clock.after({},
                               [error = change.error(), done = std::move(done)] { done(error); });
    }
    return edit_file(ports, user_file(), std::move(*change),
                     [this, done = std::move(done)](Result<> edited) {
                       reload();
                       done(std::move(edited));
                     });
  }

  Handle add(Result<std::vector<Addition>> additions, Callback<void(Result<>)> done) {
    if (!additions) return edit(additions.error(), std::move(done));
    if (additions->empty()) return ports.clock.after({}, [done = std::move(done)] { done({}); });
    return edit(adding(std::move(*additions)), std::move(done));
  }

  Result<Edit> removal_of(const std::string& name) const {
    const auto entry = std::ranges::find(entries, name, &Entry::name);
    if (entry == entries.end()) return unknown_server(name, false);
    if (entry->scope != Entry::Scope::user || entry->file != user_file()) {
      return Error{Reason::invalid,
                   concat("The server ", quoted_name(name), " is not in your own file",
                          entry->file.empty()
                              ? ", so it cannot be removed."
                              : concat(". To remove it, edit ", safe_text(entry->file), '.'))};
    }
    for (const auto& project : user_contents()->projects) {
      const auto in_use = project_entries({.projects = {project}}, sources.folders, ports.files);
      if (std::ranges::count(in_use, name, &Entry::name) != 0) {
        return removing(name, project.first, ports.host);
      }
    }
    return removing(name, {}, ports.host);
  }

  std::vector<FileReport> current_reports() const {
    std::vector<FileReport> current;
    for (const auto& file : watched) {
      FileReport report{file->origin().path, file->exists(), file->contents().problems};
      const std::vector<SafeText>& remarks = file->contents().remarks;
      report.problems.insert(report.problems.end(), remarks.begin(), remarks.end());
      if (file->failure()) report.problems = {*file->failure()};
      current.push_back(std::move(report));
    }
    if (std::vector<SafeText> problems = trust.problems(); !problems.empty()) {
      current.push_back({trust.folder(), true, std::move(problems)});
    }
    return current;
  }

  const Contents* user_contents() const {
    if (watched.empty() || watched.front()->origin().scope != Entry::Scope::user) return nullptr;
    return &watched.front()->contents();
  }

  /// What is unchanged stays where it is, and nobody is told of it.
  template <typename T>
  void publish(T& published, T current) {
    if (published == current) return;
    published = std::move(current);
    tell();
  }

  void update() {
    const std::vector<Entry> all = candidates();
    trust.follow(all);
    declined.follow(namesakes_of_users_entries(all));
    choose_entries();
    Settings current = user_contents() ? user_contents()->settings : Settings();
    // The agent's own limit on a call stays the one that counts.
    if (sources.wrapped && current.request_time == Settings().request_time) {
      current.request_time = std::chrono::hours(24);
    }
    publish(settings, std::move(current));
    publish(reports, current_reports());
  }

  void reload() {
    for (const auto& file : watched) file->reload();
    update();
  }

  void tell() {
    if (telling) return;
    telling = ports.clock.after({}, [this] {
      telling.reset();
      changed();
    });
  }

  Error unknown_server(std::string_view name, bool is_wanted = true) const {
    constexpr size_t most_listed = 10;
    SafeText message = concat("There is no server named ", quoted_name(name), '.');
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const Entry& entry : entries) names.push_back(entry.name);
    const std::optional<std::string> meant = near_miss(name, names);
    if (meant) message += concat(" Did you mean ", quoted_name(*meant), '?');

    std::vector<SafeText> causes;
    for (const auto& file : watched) {
      const Contents& contents = file->contents();
      if (file->failure()) {
        causes.push_back(*file->failure());
      } else if (std::ranges::find(contents.skipped, name) != contents.skipped.end()) {
        causes.push_back(concat("The entry of that name in ", safe_text(file->origin().path),
                                " runs `interlude mcp`, so it is for agents only."));
      } else if (!contents.problems.empty()) {
        causes.push_back(contents.problems.front());
      }
    }
    if (!causes.empty()) return {Reason::unavailable, concat(message, ' ', join(causes, " "))};
    if (meant) return {Reason::unavailable, message};

    if (!names.empty() && names.size() <= most_listed) {
      message +=
          concat(" The servers are: ", join(names | std::views::transform(quoted_name), ", "), '.');
    }
    if (!sources.read_workspace && !sources.only_file && !sources.folders.empty()) {
      message += " The workspace's files are not read in restricted mode.";
    }
    if (is_wanted) message += concat(" Add it to ", safe_text(user_file()), '.');
    return {Reason::unavailable, message};
  }

  Ports ports;
  Callback<void()> changed;
  Sources sources;
  std::vector<std::unique_ptr<WatchedFile>> watched;
  std::map<std::string, Command> built_in;
  TrustStore trust;
  TrustStore declined;
  SharedQuestions questions;
  InputStore inputs;
  std::map<std::string, std::set<std::string>> filled_values;

  std::vector<Entry> entries;
  std::vector<Entry> declined_entries;
  std::map<std::string, Entry> replaced;
  Settings settings;
  std::vector<FileReport> reports;

  Handle trust_listener;
  Handle decline_listener;
  Handle telling;
};

Configuration::Configuration(Ports ports, interaction::Interactions& interactions, Sources sources,
                             Callback<void()> changed)
    : state_(std::make_unique<State>(ports, interactions, std::move(changed))) {
  set_sources(std::move(sources));
  state_->telling.reset();
  state_->trust_listener = state_->trust.on_change([state = state_.get()] {
    state->choose_entries();
    state->publish(state->reports, state->current_reports());
    state->tell();
  });
  state_->decline_listener =
      state_->declined.on_change([state = state_.get()] { state->choose_entries(); });
}

Configuration::~Configuration() = default;

const Sources& Configuration::sources() const {
  return state_->sources;
}

const Settings& Configuration::settings() const {
  return state_->settings;
}

const std::vector<Entry>& Configuration::entries() const {
  return state_->entries;
}

const std::vector<Entry>& Configuration::declined_entries() const {
  return state_->declined_entries;
}

const std::vector<FileReport>& Configuration::files() const {
  return state_->reports;
}

Path Configuration::user_file() const {
  return state_->user_file();
}

Result<const Entry*> Configuration::find(std::string_view name) const {
  const auto entry = std::ranges::find(state_->entries, name, &Entry::name);
  if (entry == state_->entries.end()) return state_->unknown_server(name);
  if (entry->disabled) {
    return Error{Reason::unavailable, concat("The server ", quoted_name(name), " is disabled in ",
                                             safe_text(entry->file), ", by \"", entry->disabled_by,
                                             "\". Enable it there to use it.")};
  }
  if (entry->problem) return *entry->problem;
  return &*entry;
}

Handle Configuration::prepare(const Entry& entry, const SafeText& caller,
                              Callback<void(Result<ServerAddress>)> done) {
  State& state = *state_;
  if (entry.scope == Entry::Scope::built_in) {
    const std::optional<WrappedServer>& wrapped = state.sources.wrapped;
    Result<ServerAddress> address =
        wrapped ? wrapped->address(state.ports.host, state.settings.allow_hosts)
                : ServerAddress(state.built_in.at(entry.name));
    return state.ports.clock.after(
        {}, [address = std::move(address), done = std::move(done)] { done(address); });
  }
  return Handle::owning(std::make_unique<Preparation>(
      Preparation::Context{state.ports, state.trust, state.questions, state.inputs,
                           state.filled_values[entry.name], state.sources.folders,
                           state.settings.wait_time, state.settings.allow_hosts,
                           state.trust_context(entry)},
      entry, caller, std::move(done)));
}

std::optional<HttpAddress> Configuration::peek_address(const Entry& entry) const {
  struct StandIns final : SlowValues {
    Result<std::string> input(const std::string&) override { return "unknown"; }
    Result<std::string> output_of(const Command&) override { return "unknown"; }
  } stand_ins;
  if (!entry.is_remote || !is_trusted(entry)) return std::nullopt;
  const Variables variables{state_->ports.host, entry.folder,       sources().folders, {},
                            &stand_ins,         entry.is_restricted};
  const auto address =
      resolve_address(entry, variables, state_->ports.files, settings().allow_hosts);
  const auto* const http = address ? std::get_if<HttpAddress>(&*address) : nullptr;
  return http ? std::optional(*http) : std::nullopt;
}

Handle Configuration::ask_for_trust(const Entry& entry, Callback<void(Result<>)> done) {
  State& state = *state_;
  return Handle::owning(std::make_unique<TrustRequest>(
      state.trust_context(entry), entry, "",
      [&state, entry, done = std::move(done)](const Result<>& trusted) {
        done(trusted ? state.trust.check_stored(entry) : trusted);
      }));
}

const std::set<std::string>& Configuration::filled_values(const std::string& name) {
  return state_->filled_values[name];
}

std::vector<DeclaredInput> Configuration::inputs() const {
  std::vector<DeclaredInput> all;
  for (const auto& file : state_->watched) {
    for (const auto& [id, declaration] : file->contents().inputs) {
      all.push_back({state_->inputs.name_of(file->origin().path, id), declaration});
    }
  }
  return all;
}

void Configuration::forget_inputs(const Entry& entry) {
  InputStore& store = state_->inputs;
  for (const auto& [id, declaration] : declared_inputs(entry.definition)) {
    (void)store.save(store.name_of(entry.file, id), std::nullopt, [](const Result<>&) {});
  }
}

InputStore& Configuration::input_store() {
  return state_->inputs;
}

void Configuration::set_sources(Sources sources) {
  state_->open(std::move(sources));
  state_->update();
}

void Configuration::reload() {
  state_->reload();
}

void Configuration::add_built_in(const std::string& name, const Command& command) {
  state_->built_in[name] = command;
  state_->update();
}

bool Configuration::is_trusted(const Entry& entry) const {
  return state_->trust.trusts(entry);
}

Result<std::vector<Approval>> Configuration::approvals() const {
  return state_->trust.approvals();
}

Result<> Configuration::revoke(const Approval& approval) {
  return state_->trust.revoke(approval);
}

Handle Configuration::add_server(const std::string& name, std::string_view target,
                                 Callback<void(Result<>)> done) {
  return add_server(addition_for({name, {std::string(target)}}, state_->ports.host),
                    std::move(done));
}

Handle Configuration::add_server(Result<Addition> addition, Callback<void(Result<>)> done) {
  if (!addition) return state_->add(addition.error(), std::move(done));
  return state_->add(std::vector<Addition>{std::move(*addition)}, std::move(done));
}

Handle Configuration::remove_server(const std::string& name, Callback<void(Result<>)> done) {
  state_->reload();
  return state_->edit(state_->removal_of(name), std::move(done));
}

std::vector<Importable> Configuration::importable() const {
  return find_importable(state_->ports, state_->sources.folders, state_->user_contents());
}

Handle Configuration::import_servers(const Path& file, const std::vector<std::string>& servers,
                                     Callback<void(Result<>)> done) {
  State& state = *state_;
  return state.add(
      additions_to_import(state.ports, state.sources.folders, state.user_contents(), file, servers),
      std::move(done));
}

}  // namespace interlude::config
