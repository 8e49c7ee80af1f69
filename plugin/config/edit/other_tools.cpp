#include "config/edit/other_tools.h"

#include <algorithm>
#include <optional>
#include <set>

#include "config/edit/tool_files.h"
#include "config/parse/contents.h"
#include "config/parse/document.h"
#include "config/parse/entry_template.h"
#include "config/parse/foreign_servers.h"
#include "config/parse/server_rules.h"
#include "config/trust/worktrees.h"
#include "core/path.h"
#include "core/text/strings.h"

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
  if (!server.was_wrapped) return json::OwnedText(entry);
  if (!server.is_remote) {
    return json::edited(entry, {{"command", json::quote(server.command)},
                                {"args", json::quoted_list_of(server.arguments)}});
  }
  json::OwnedText headers;
  for (const auto& [name, value] : server.http.headers) {
    headers = json::edited(headers, {{name, json::quote(value)}});
  }
  json::OwnedText remote = json::edited(entry, {{"command"}, {"args"}, {"env_vars"}});
  if (server.environment.empty()) remote = json::edited(remote, {{"env"}, {"environment"}});
  return json::edited(remote, {{"type", server.http.prefers_sse ? R"("sse")" : R"("http")"},
                               {"url", json::quote(server.http.url)},
                               {"headers", headers}});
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

/// Reads one tool's file, with the settings that the tool keeps in other files.
class ToolFileReader {
 public:
  ToolFileReader(Ports ports, ToolFile& file) : ports_(ports), file_(file) {}

  /// False if there is no such file, or it or those settings cannot be read.
  bool read(const std::set<Path>& folders) {
    const std::optional<Document> document = open(file_.path);
    if (!document) return false;
    ServerRules rules;
    rules.read(document->root());
    read_neighbours(rules);

    // Claude Code keeps the servers that the user added within a project under its path.
    const NamedValues projects = named_values(json::member(document->root(), "projects"));
    for (const auto& [written, project] : projects) {
      const Path folder(written);
      if (!folders.contains(folder)) continue;
      ServerRules own_rules = rules;
      own_rules.read(project);
      read_rules(folder / ".claude/settings.json", own_rules);
      read_rules(folder / ".claude/settings.local.json", own_rules);
      collect(project, folder, own_rules);
    }
    collect(server_section(document->root()), "", rules);
    collect_foreign(*document);
    for (const auto& [folder, project] : projects) note_disabled_in(Path(folder), project);
    return !has_failed_;
  }

 private:
  std::optional<Document> open(const Path& path) {
    const auto bytes = ports_.files.read(path);
    if (bytes && !*bytes) return std::nullopt;
    Result<Document> document =
        bytes ? Document::parse(path, **bytes) : Result<Document>(bytes.error());
    if (document) return std::move(*document);
    ports_.host.log(
        concat("Nothing can be imported from ", file_.tool, ": ", document.error().message));
    has_failed_ = true;
    return std::nullopt;
  }

  void read_rules(const Path& path, ServerRules& rules) {
    if (const std::optional<Document> document = open(path)) rules.read(document->root());
  }

  void read_neighbours(ServerRules& rules) {
    const Path folder = file_.path.parent();
    if (file_.tool == tools::claude_code) {
      read_rules(claude_code_settings(ports_.host), rules);
    } else if (file_.tool == tools::copilot) {
      read_rules(folder / "settings.json", rules);
    } else if (file_.tool == tools::gemini) {
      const auto switches = open(folder / "mcp-server-enablement.json");
      std::vector<std::string> disabled;
      for (const auto& [name, state] : named_values(switches ? switches->root() : json::Text())) {
        if (json::member(state, "enabled") == "false") disabled.push_back(name);
      }
      rules.read(json::object_of({{"mcp.excluded", json::quoted_list_of(disabled)}}));
    }
  }

  void collect(json::Text section, const Path& project, const ServerRules& rules) {
    // These files hold much else, so only what stands under a key for servers counts.
    const json::OwnedText servers =
        json::object_of({{"servers", json::member(section, "servers")},
                         {"mcpServers", json::member(section, "mcpServers")}});
    const DeclaredInputs declared = declared_inputs(section);
    for (const auto& [name, entry] : server_entries(servers)) {
      add(name, entry, project, rules, declared);
    }
  }

  void collect_foreign(const Document& document) {
    std::vector<Document> others;
    for (const auto& [tool, path] : known_files(ports_.host)) {
      if (tool != tools::opencode || file_.tool != tool || path == file_.path) continue;
      if (std::optional<Document> other = open(path)) others.push_back(std::move(*other));
    }
    std::vector<json::Text> roots(others.size());
    std::ranges::transform(others, roots.begin(), &Document::root);
    for (const ForeignServer& server : foreign_servers(document, roots)) {
      add(server.name, server.entry, "", {}, {});
    }
  }

  void add(const std::string& name, json::Text entry, const Path& project, const ServerRules& rules,
           const DeclaredInputs& declared) {
    const EntryTemplate entry_template = read_entry_template(entry);
    if (entry_template.flaw) file_.flaws[name] = entry_template.flaw->what;
    if (name.empty() || entry_template.flaw ||
        runs_gateway(entry_template, ports_.host.executable())) {
      return;
    }
    const json::OwnedText ours =
        with_our_variables(without_wrapper(entry, entry_template), file_.tool);
    Addition addition{.name = name,
                      .entry = with_rules_applied(ours, name, entry_template, rules),
                      .project = project};
    for (const auto& [id, input] : inputs_named_by(entry, declared)) addition.inputs[id] = input;
    file_.servers.push_back(std::move(addition));
  }

  void note_disabled_in(const Path& folder, json::Text project) {
    for (const std::string& name : json::as_strings(json::member(project, "disabledMcpServers"))) {
      for (Addition& server : file_.servers) {
        if (server.name == name && server.project.empty()) server.disabled_in.push_back(folder);
      }
    }
  }

  Ports ports_;
  ToolFile& file_;
  bool has_failed_ = false;
};

}  // namespace

std::vector<ToolFile> find_tool_files(Ports ports, const std::vector<Path>& folders) {
  std::set<Path> projects;
  for (const Path& folder : folders) {
    const Path real_folder = ports.files.canonical(folder);
    projects.insert({folder, real_folder});
    for (Path& same : paths_in_repository(ports.files, real_folder)) {
      projects.insert(std::move(same));
    }
  }
  std::vector<ToolFile> found;
  for (const auto& [tool, path] : known_files(ports.host)) {
    ToolFile file{tool, path};
    if (ToolFileReader(ports, file).read(projects)) found.push_back(std::move(file));
  }
  return found;
}

}  // namespace interlude::config
