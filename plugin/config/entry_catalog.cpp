#include "config/entry_catalog.h"

#include <algorithm>
#include <ranges>

#include "config/precedence.h"
#include "config/workspace.h"
#include "core/errors.h"
#include "core/text/text.h"

namespace interlude::config {

/// What is unchanged stays where it is, and nobody is told of it.
template <typename T>
void EntryCatalog::publish(T& published, T current) {
  if (published == current) return;
  published = std::move(current);
  notify_soon();
}

EntryCatalog::EntryCatalog(Ports ports, Sources sources, Callback<void()> changed)
    : ports_(ports), changed_(std::move(changed)) {
  set_sources(std::move(sources));
  notifying_.reset();
  trust_listener_ = trust_.on_change([this] {
    choose_entries();
    report_on_files();
    notify_soon();
  });
  decline_listener_ = declined_.on_change([this] { choose_entries(); });
}

Path EntryCatalog::user_file() const {
  if (!sources_.only_file) return ports_.host.config_folder() / "mcp.json";
  return ports_.host.working_directory() / *sources_.only_file;
}

const Entry* EntryCatalog::listed(std::string_view name) const {
  const auto entry = std::ranges::find(entries_, name, &Entry::name);
  return entry == entries_.end() ? nullptr : &*entry;
}

Result<const Entry*> EntryCatalog::find(std::string_view name) const {
  const Entry* const entry = listed(name);
  if (!entry) return unknown_server(name, true);
  if (entry->disabled) {
    return unavailable("The server ", quoted_name(name), " is disabled in ", safe_text(entry->file),
                       ", by \"", entry->disabled_by, "\". Enable it there to use it.");
  }
  if (entry->problem) return *entry->problem;
  return entry;
}

void EntryCatalog::set_sources(Sources sources) {
  for (Path& folder : sources.folders) folder = folder.without_final_slash();
  publish(sources_, std::move(sources));
  std::vector<std::unique_ptr<WatchedFile>> before = std::exchange(watched_, {});
  for (const WatchedFile::Origin& origin : origins()) {
    const auto kept = std::ranges::find_if(
        before, [&](const auto& file) { return file && file->origin() == origin; });
    watched_.push_back(kept != before.end()
                           ? std::move(*kept)
                           : std::make_unique<WatchedFile>(ports_, origin, [this] { update(); }));
  }
  update();
}

void EntryCatalog::reload() {
  for (const auto& file : watched_) file->reload();
  update();
}

void EntryCatalog::add_built_in(const std::string& name, const Command& command) {
  built_in_[name] = command;
  update();
}

const Contents& EntryCatalog::user_contents() const {
  static const Contents none;
  return sources_.only_file || sources_.read_user ? watched_.front()->contents() : none;
}

Error EntryCatalog::unknown_server(std::string_view name, bool suggests_adding) const {
  constexpr size_t most_listed = 10;
  std::vector<std::string> names(entries_.size());
  std::ranges::transform(entries_, names.begin(), &Entry::name);
  const std::optional<std::string> meant = near_miss(name, names);

  SafeText causes = meant ? concat(" Did you mean ", quoted_name(*meant), '?') : "";
  for (const auto& file : watched_) {
    const Contents& contents = file->contents();
    if (file->failure()) {
      causes += " " + *file->failure();
    } else if (std::ranges::count(contents.skipped, name) > 0) {
      causes += concat(" The entry of that name in ", safe_text(file->origin().path),
                       " runs `interlude mcp`, so it is for agents only.");
    } else if (!contents.problems.empty()) {
      causes += " " + contents.problems.front();
    }
  }
  SafeText message = concat("There is no server named ", quoted_name(name), '.', causes);
  if (!causes.empty()) return unavailable(message);

  if (!names.empty() && names.size() <= most_listed) {
    message +=
        concat(" The servers are: ", join(names | std::views::transform(quoted_name), ", "), '.');
  }
  if (!sources_.read_workspace && !sources_.only_file && !sources_.folders.empty()) {
    message += " The workspace's files are not read in restricted mode.";
  }
  if (suggests_adding) message += concat(" Add it to ", safe_text(user_file()), '.');
  return unavailable(message);
}

/// The user's file comes first.
std::vector<WatchedFile::Origin> EntryCatalog::origins() const {
  std::vector<WatchedFile::Origin> wanted;
  if (sources_.only_file || sources_.read_user) {
    wanted.push_back({user_file(), Entry::Scope::user,
                      sources_.folders.empty() ? "" : sources_.folders.front(),
                      sources_.only_file.has_value()});
  }
  if (sources_.only_file || sources_.wrapped || !sources_.read_workspace) return wanted;
  for (const Path& folder : sources_.folders) {
    for (const std::string_view name : workspace_files) {
      // Trust goes by this path. A link to the folder shares it, and a link to the file does not.
      const Path path = ports_.files.canonical(folder) / name;
      if (std::ranges::count(wanted, path, &WatchedFile::Origin::path) > 0) continue;
      wanted.push_back({path, Entry::Scope::workspace, folder});
    }
  }
  return wanted;
}

/// Every entry that applies here, those of one name included.
std::vector<Entry> EntryCatalog::candidates() const {
  std::vector<Entry> all;
  all.reserve(built_in_.size() + 1);
  if (sources_.wrapped) all.push_back(sources_.wrapped->entry(ports_.host));
  for (const auto& [name, command] : built_in_) {
    all.push_back({.name = name,
                   .scope = Entry::Scope::built_in,
                   .summary = safe_text(Path(command.program).name())});
  }
  for (const auto& file : watched_) {
    std::ranges::copy(file->contents().entries, std::back_inserter(all));
  }
  // A call that is meant for the workspace's server must not reach the user's by a syntax error.
  for (Entry& entry : all) {
    for (const auto& file : watched_) {
      if (entry.scope != Entry::Scope::user || entry.problem || !file->may_hide(entry.name))
        continue;
      entry.problem = unavailable(*file->failure(), " That file may replace your own ",
                                  quoted_name(entry.name), ", so correct it first.");
    }
  }
  return all;
}

void EntryCatalog::update() {
  const std::vector<Entry> all = candidates();
  trust_.follow(all);
  declined_.follow(namesakes_of_users_entries(all));
  choose_entries();
  Settings settings = user_contents().settings;
  // The agent's own limit on a call stays the one that counts.
  if (sources_.wrapped && settings.request_time == Settings().request_time) {
    settings.request_time = std::chrono::hours(24);
  }
  publish(settings_, std::move(settings));
  report_on_files();
}

void EntryCatalog::choose_entries() {
  Chosen chosen = choose_by_name(
      candidates(), project_entries(user_contents(), sources_.folders, ports_.files),
      [this](const Entry& entry) { return declined_.trusts(entry) && !trust_.trusts(entry); });
  for (Entry& entry : chosen.entries) {
    if (sources_.read_workspace || entry.scope != Entry::Scope::user) continue;
    entry.folder = ports_.host.home();
    entry.is_restricted = true;
  }
  publish(entries_, std::move(chosen.entries));
  publish(declined_entries_, std::move(chosen.declined));
  replaced_ = std::move(chosen.replaced);
}

void EntryCatalog::report_on_files() {
  std::vector<FileReport> reports;
  for (const auto& file : watched_) {
    FileReport report{file->origin().path, file->exists(), file->contents().problems};
    std::ranges::copy(file->contents().remarks, std::back_inserter(report.problems));
    if (file->failure()) report.problems = {*file->failure()};
    reports.push_back(std::move(report));
  }
  if (!trust_.problems().empty()) reports.push_back({trust_.folder(), true, trust_.problems()});
  publish(reports_, std::move(reports));
}

void EntryCatalog::notify_soon() {
  if (notifying_) return;
  notifying_ = ports_.clock.after({}, [this] {
    notifying_.reset();
    changed_();
  });
}

}  // namespace interlude::config
