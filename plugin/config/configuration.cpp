#include "config/configuration.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "config/edit/import.h"
#include "config/edit/user_file.h"
#include "config/precedence.h"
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
        questions(interactions) {}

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
    if (sources.only_file || !sources.read_workspace) return wanted;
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

  Handle add(Result<std::vector<Addition>> additions, Callback<void(Result<>)> done) {
    if (!additions || additions->empty()) {
      const Result<> result = additions ? Result<>() : Result<>(additions.error());
      return ports.clock.after({}, [result, done = std::move(done)] { done(result); });
    }
    return add_to_file(ports, user_file(), std::move(*additions),
                       [this, done = std::move(done)](Result<> added) {
                         reload();
                         done(std::move(added));
                       });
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
    publish(settings, user_contents() ? user_contents()->settings : Settings());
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

  Error unknown_server(std::string_view name) const {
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
    return {Reason::unavailable, concat(message, " Add it to ", safe_text(user_file()), '.')};
  }

  Ports ports;
  Callback<void()> changed;
  Sources sources;
  std::vector<std::unique_ptr<WatchedFile>> watched;
  std::map<std::string, Command> built_in;
  TrustStore trust;
  TrustStore declined;
  SharedQuestions questions;
  InputAnswers answers;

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
    return state.ports.clock.after({}, [command = state.built_in.at(entry.name),
                                        done = std::move(done)] { done(ServerAddress(command)); });
  }
  return Handle::owning(std::make_unique<Preparation>(
      Preparation::Context{state.ports, state.trust, state.questions, state.answers,
                           state.sources.folders, state.settings.wait_time,
                           state.settings.allow_hosts, state.trust_context(entry)},
      entry, caller, std::move(done)));
}

Handle Configuration::ask_for_trust(const Entry& entry, Callback<void(Result<>)> done) {
  State& state = *state_;
  return Handle::owning(std::make_unique<TrustRequest>(
      state.trust_context(entry), entry, "",
      [&state, entry, done = std::move(done)](const Result<>& trusted) {
        done(trusted ? state.trust.check_stored(entry) : trusted);
      }));
}

void Configuration::forget_inputs(const Entry& entry) {
  for (const auto& input : declared_inputs(entry.definition)) {
    state_->answers.erase({entry.file, std::string(input.second)});
  }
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
  Result<Addition> addition = addition_for(name, target, state_->ports.host);
  if (!addition) return state_->add(addition.error(), std::move(done));
  return state_->add(std::vector<Addition>{std::move(*addition)}, std::move(done));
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
