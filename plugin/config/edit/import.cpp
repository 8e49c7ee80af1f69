#include "config/edit/import.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "config/edit/tool_files.h"
#include "config/parse/foreign_servers.h"
#include "config/parse/server_rules.h"
#include "config/trust/worktrees.h"
#include "core/errors.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

/// To mcphub.nvim an empty or null variable means "pass mine on", which is our default.
json::OwnedText without_passed_on_variables(json::Text entry) {
  json::OwnedText environment(json::member(entry, "env"));
  for (const auto& [name, value] : named_values(json::member(entry, "env"))) {
    if (value == R"("")" || value == "null") environment = json::edited(environment, {{name, ""}});
  }
  return json::edited(entry, {{"env", environment}});
}

/// `$NAME` becomes `${NAME}`: anywhere, or only where it is the whole of a string.
json::OwnedText with_braced_variables(json::Text entry, bool only_whole_strings) {
  std::string text(entry);
  for (size_t at = text.find('$'); at != text.npos; at = text.find('$', at + 1)) {
    size_t length = 0;
    while (is_variable_name(std::string_view(text).substr(at + 1, length + 1))) ++length;
    const bool is_whole =
        text[at - 1] == '"' && text[at - 2] != '\\' && text[at + length + 1] == '"';
    if (length == 0 || (only_whole_strings && !is_whole)) continue;
    text.insert(at + length + 1, "}").insert(at + 1, "{");
  }
  return json::OwnedText::unchecked(std::move(text));
}

json::OwnedText with_our_variables(json::Text entry, std::string_view tool) {
  if (tool == tools::mcphub) return with_braced_variables(without_passed_on_variables(entry), true);
  if (tool == tools::gemini || tool == tools::copilot) return with_braced_variables(entry, false);
  return json::OwnedText(entry);
}

json::OwnedText without_wrapper(json::Text entry, const EntryTemplate& server) {
  if (!server.wrapped_as) return json::OwnedText(entry);
  if (!server.is_remote) {
    return json::edited(entry, {{"command", json::quote(server.command)},
                                {"args", json::quoted_list_of(server.arguments)}});
  }
  json::OwnedText remote = json::edited(entry, {{"command"}, {"args"}, {"env_vars"}});
  if (server.environment.empty()) remote = json::edited(remote, {{"env"}, {"environment"}});
  return json::edited(remote, {{"type", server.http.prefers_sse ? R"("sse")" : R"("http")"},
                               {"url", json::quote(server.http.url)},
                               {"headers", object_of_strings(server.http.headers)}});
}

/// The rules that stand beside an entry stay behind, so what they say of it moves into it.
json::OwnedText with_rules_applied(json::OwnedText entry, const std::string& name,
                                   EntryTemplate entry_template, const ServerRules& rules) {
  const EntryTemplate before = entry_template;
  rules.apply(name, entry_template);
  if (entry_template.disabled_by != before.disabled_by)
    entry = json::edited(entry, {{"disabled", "true"}});
  if (entry_template.tools == before.tools) return entry;
  return json::edited(entry, {{"excludeTools", json::quoted_list_of(entry_template.tools.hidden)}});
}

bool is_present(const Contents& users_file, const std::string& name, const Path& project) {
  const auto is_in = [&](const auto& entries) {
    return std::ranges::count(entries, name, &Entry::name) > 0;
  };
  if (project.empty())
    return is_in(users_file.entries) || std::ranges::count(users_file.skipped, name) > 0;
  return users_file.projects.contains(project) && is_in(users_file.projects.at(project));
}

/// One tool's file, read with the settings that the tool keeps in other files.
struct ToolFile {
  /// False if there is no such file, or it or those settings cannot be read.
  bool read(const std::vector<Path>& folders) {
    const Document document = open(path);
    if (has_failed || !ports.files.status(path)) return false;
    ServerRules rules;
    rules.read(document.root());
    read_neighbours(rules);

    // Claude Code keeps the servers that the user added within a project under its path.
    std::set<Path> open_projects;
    for (const Path& folder : folders) {
      const Path real_folder = ports.files.canonical(folder);
      open_projects.insert({folder, real_folder});
      for (const Path& same : paths_in_repository(ports.files, real_folder))
        open_projects.insert(same);
    }
    const NamedValues projects = named_values(json::member(document.root(), "projects"));
    for (const auto& [written, project] : projects) {
      const Path folder(written);
      if (!open_projects.contains(folder)) continue;
      ServerRules own_rules = rules;
      own_rules.read(project);
      own_rules.read(open(folder / ".claude/settings.json").root());
      own_rules.read(open(folder / ".claude/settings.local.json").root());
      collect(project, folder, own_rules);
    }
    collect(server_section(document.root()), "", rules);
    collect_foreign(document);
    for (const auto& [folder, project] : projects) note_disabled_in(Path(folder), project);
    return !has_failed;
  }

  Document open(const Path& file) {
    Result<Document> document = Document::read(ports.files, file);
    if (document) return std::move(*document);
    ports.host.log(concat("Nothing can be imported from ", tool, ": ", document.error().message));
    has_failed = true;
    return {};
  }

  void read_neighbours(ServerRules& rules) {
    if (tool == tools::claude_code) rules.read(open(claude_code_settings(ports.host)).root());
    if (tool == tools::copilot) rules.read(open(path.parent() / "settings.json").root());
    if (tool != tools::gemini) return;
    const Document switches = open(path.parent() / "mcp-server-enablement.json");
    std::vector<std::string> disabled;
    for (const auto& [name, state] : named_values(switches.root())) {
      if (json::member(state, "enabled") == "false") disabled.push_back(name);
    }
    rules.read(json::object_of({{"mcp.excluded", json::quoted_list_of(disabled)}}));
  }

  void collect(json::Text section, const Path& project, const ServerRules& rules) {
    // These files hold much else, so only what stands under a key for servers counts.
    const json::OwnedText listed =
        json::object_of({{"servers", json::member(section, "servers")},
                         {"mcpServers", json::member(section, "mcpServers")}});
    const DeclaredInputs declared = declared_inputs(section);
    for (const auto& [name, entry] : server_entries(listed))
      add(name, entry, project, rules, declared);
  }

  void collect_foreign(const Document& document) {
    std::vector<Document> others;
    for (const KnownFile& other : known_files(ports.host)) {
      if (tool != tools::opencode || other.tool != tool || other.path == path) continue;
      others.push_back(open(other.path));
    }
    std::vector<json::Text> roots(others.size());
    std::ranges::transform(others, roots.begin(), &Document::root);
    for (const ForeignServer& server : foreign_servers(document, roots)) {
      add(server.name, server.entry, "", {}, {});
    }
  }

  void add(const std::string& name, json::Text entry, const Path& project, const ServerRules& rules,
           const DeclaredInputs& declared) {
    const EntryTemplate server = read_entry_template(entry);
    if (server.flaw) obstacles.emplace(name, server.flaw->what);
    if (name.empty() || server.flaw || runs_gateway(server, ports.host.executable())) return;
    const json::OwnedText ours = with_our_variables(without_wrapper(entry, server), tool);
    if (server.wrapped_as) wrapped.try_emplace(name, WrappedEntry{tool, *server.wrapped_as, ours});
    if (is_present(users_file, name, project)) {
      obstacles[name] = "your file has a server of that name already";
      return;
    }
    Addition addition{name, with_rules_applied(ours, name, server, rules), {}, project};
    for (const auto& [id, input] : inputs_named_by(entry, declared)) addition.inputs[id] = input;
    servers.push_back(std::move(addition));
  }

  void note_disabled_in(const Path& folder, json::Text project) {
    for (const std::string& name : json::as_strings(json::member(project, "disabledMcpServers"))) {
      for (Addition& server : servers) {
        if (server.name == name && server.project.empty()) server.disabled_in.push_back(folder);
      }
    }
  }

  Ports ports;
  const Contents& users_file;
  SafeText tool;
  Path path;
  /// Those that can be imported. A project's come first.
  std::vector<Addition> servers;
  /// Why each of the others cannot, by name.
  std::map<std::string, SafeText> obstacles;
  std::map<std::string, WrappedEntry> wrapped;
  bool has_failed = false;
};

}  // namespace

std::vector<Importable> find_importable(Ports ports, const std::vector<Path>& folders,
                                        const Contents& users_file) {
  std::vector<Importable> found;
  for (const auto& [tool, path] : known_files(ports.host)) {
    ToolFile source{ports, users_file, tool, path};
    if (!source.read(folders)) continue;
    for (const auto& [name, why] : source.obstacles) {
      const auto is_own = [&, &name = name](const Path& project) {
        return is_present(users_file, name, project);
      };
      if (is_own({}) || std::ranges::any_of(users_file.projects | std::views::keys, is_own))
        continue;
      ports.host.log(
          concat(quoted_name(name), " of ", safe_text(path), " cannot be imported: ", why, '.'));
    }
    if (source.servers.empty()) continue;
    std::vector<std::string>& names = found.emplace_back(Importable{tool, path}).servers;
    for (const Addition& server : source.servers) {
      if (std::ranges::count(names, server.name) == 0) names.push_back(server.name);
    }
  }
  return found;
}

std::vector<WrappedEntry> find_wrapped_entries(Ports ports, const std::vector<Path>& folders,
                                               const std::string& name) {
  const Contents nothing;
  std::vector<WrappedEntry> found;
  for (const auto& [tool, path] : known_files(ports.host)) {
    ToolFile source{ports, nothing, tool, path};
    // What was read counts, even if a file of rules beside it could not be.
    (void)source.read(folders);
    for (const auto& [listed_as, entry] : source.wrapped) {
      if (listed_as == name || entry.name == name) found.push_back(entry);
    }
  }
  return found;
}

Result<std::vector<Addition>> additions_to_import(Ports ports, const std::vector<Path>& folders,
                                                  const Contents& users_file, const Path& file,
                                                  const std::vector<std::string>& names) {
  const std::vector<KnownFile> files = known_files(ports.host);
  const auto known = std::ranges::find(files, file, &KnownFile::path);
  ToolFile source{ports, users_file, known == files.end() ? "" : known->tool, file};
  if (known == files.end() || !source.read(folders)) {
    return invalid(safe_text(file), " is not a readable file of a tool that ",
                   "Interlude imports from. Copy its entries by hand.");
  }
  std::vector<Addition> additions;
  for (const std::string& name : names) {
    const size_t before = additions.size();
    for (const Addition& server : source.servers) {
      if (server.name == name) additions.push_back(server);
    }
    if (additions.size() > before) continue;
    const SafeText why = source.obstacles.emplace(name, "there is no such server").first->second;
    return invalid(quoted_name(name), " of ", safe_text(file), " cannot be imported: ", why,
                   ". Nothing was imported.");
  }
  return additions;
}

}  // namespace interlude::config
