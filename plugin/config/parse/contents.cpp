#include "config/parse/contents.h"

#include <algorithm>
#include <set>

#include "config/parse/entry_template.h"
#include "config/parse/foreign_servers.h"
#include "config/parse/server_rules.h"
#include "config/parse/settings.h"
#include "config/resolve/inputs.h"
#include "config/resolve/variables.h"
#include "core/errors.h"
#include "core/limits.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

constexpr size_t servers_per_file = 1000;
constexpr size_t sentences_per_file = 20;
/// A workspace's entry is shown whole before it is trusted.
constexpr size_t longest_workspace_entry = 16 * limits::kibibyte;

bool holds_servers(const json::Member& member) {
  return member.is("servers") || member.is("mcpServers");
}

bool looks_like_server(json::Text value) {
  return !first_member(value, {"command", "url", "serverUrl", "httpUrl"}).empty();
}

/// Finds the slips in a file's outline that would hide its servers without a word.
void check_outline(json::Text section, std::vector<Flaw>& flaws) {
  const std::vector<std::string> keys = {"servers", "mcpServers"};
  for (const json::Member& member : json::members(section)) {
    const std::string name = json::as_string(member.key).value_or("");
    if (!holds_servers(member)) {
      const std::optional<std::string> meant = near_miss(name, keys);
      if (meant && json::is_object(member.value) && !looks_like_server(member.value)) {
        flaws.push_back(
            {member.key, concat(quoted_name(name), " is not read; write ", quoted_name(*meant))});
      }
    } else if (!json::is_object(member.value) && member.value != "null" &&
               canonical(member.value) != "[]") {
      flaws.push_back({member.value, concat(quoted_name(name),
                                            " must be an object with a member for each server")});
    }
  }
  if (looks_like_server(section)) {
    flaws.push_back({section, R"(a server needs a name: { "servers": { "name": { ... } } })"});
  }
}

void check_repeats(json::Text section, std::vector<Flaw>& flaws) {
  for (const json::Member& member : json::members(section)) {
    if (!holds_servers(member)) continue;
    std::set<std::string> seen;
    for (const json::Member& server : json::members(member.value)) {
      const std::string name = json::as_string(server.key).value_or("");
      if (seen.insert(name).second) continue;
      flaws.push_back(
          {server.key, concat(quoted_name(name), " replaces an earlier server of that name")});
    }
  }
}

std::optional<interaction::Opener> entry_opener(json::Text object, Entry::Scope scope,
                                                const Host& host, std::vector<Flaw>& flaws) {
  const json::Text value = first_member(object, {"openWith"});
  if (value.empty()) return std::nullopt;
  if (scope == Entry::Scope::workspace && json::is_array(value)) {
    flaws.push_back({value, R"(a command in "openWith" counts in the user's file only)"});
    return std::nullopt;
  }
  Result<interaction::Opener> opener = read_opener(value, host);
  if (opener) return std::move(*opener);
  flaws.push_back({value, concat("\"openWith\" ", opener.error().message)});
  return std::nullopt;
}

std::vector<SafeText> sentences_of(const Document& document, const std::vector<Flaw>& flaws) {
  std::vector<SafeText> sentences;
  for (const Flaw& flaw : flaws) {
    if (sentences.size() == sentences_per_file) break;
    sentences.push_back(concat(document.place_of(flaw.where), ": ", flaw.what, '.'));
  }
  return sentences;
}

/// Reads one file's entries into its contents.
struct ContentsReader {
  void read_section(json::Text section, const Path& folder, const ServerRules& rules,
                    std::vector<Entry>& into) {
    check_outline(section, problems);
    check_repeats(section, remarks);
    for (const auto& [name, object] : server_entries(section)) {
      if (!read_entry(name, object, object, folder, rules, into)) return;
    }
  }

  /// `object` is `written`, or its translation. False once the file has too many.
  bool read_entry(const std::string& name, json::Text written, json::Text object,
                  const Path& folder, const ServerRules& rules, std::vector<Entry>& into) {
    if (count++ >= servers_per_file) {
      problems.push_back(
          {written, concat("only the first ", servers_per_file, " servers of a file are read")});
      return false;
    }
    EntryTemplate entry_template = read_entry_template(object);
    if (runs_gateway(entry_template, host.executable())) {
      contents.skipped.push_back(name);
      return true;
    }
    rules.apply(name, entry_template);
    Entry entry{.name = name,
                .scope = scope,
                .file = document.path(),
                .folder = folder,
                .definition = definition_of(object, inputs),
                .summary = summary_of(entry_template),
                .disabled = !entry_template.disabled_by.empty(),
                .opener = entry_opener(written, scope, host, remarks),
                .has_headers_helper = !entry_template.headers_helper.empty()};
    static_cast<EntryOptions&>(entry) = entry_template;

    std::optional<Flaw>& flaw = entry_template.flaw;
    if (flaw && written.str().data() != object.str().data()) flaw->where = written;
    if (name.empty()) flaw = Flaw{written, "it needs a name"};
    if (scope == Entry::Scope::workspace && entry.definition.size() > longest_workspace_entry) {
      flaw = Flaw{written, "it is over 16 KiB, too long to review; shorten it"};
      entry.definition = {};
    }
    if (flaw) {
      entry.problem = unavailable(document.place_of(flaw->where), ": the server ",
                                  quoted_name(name), " cannot be used: ", flaw->what, '.');
    }
    into.push_back(std::move(entry));
    return true;
  }

  void read_projects(json::Text projects, const ServerRules& common_rules) {
    for (const auto& [written, section] : named_values(projects)) {
      const Result<std::string> folder = Variables{host}.expand_path(written);
      if (!folder || !Path(*folder).is_absolute()) {
        problems.push_back({section, "a project is named by its folder's full path"});
        continue;
      }
      ServerRules rules = common_rules;
      rules.read(section);
      read_section(section, Path(*folder), rules, contents.projects[Path(*folder)]);
    }
  }

  const Document& document;
  Entry::Scope scope;
  const Host& host;
  DeclaredInputs inputs;
  Contents contents;
  std::vector<Flaw> problems;
  std::vector<Flaw> remarks;
  size_t count = 0;
};

/// A file with its servers at the top may have one of the same name as a section.
json::Text section_named(json::Text root, std::string_view name) {
  const json::Text section = first_member(root, {name});
  return looks_like_server(section) ? json::Text() : section;
}

}  // namespace

Contents read_contents(const Document& document, Entry::Scope scope, const Path& folder,
                       const Host& host) {
  const json::Text section = server_section(document.root());
  const json::OwnedText declarations =
      json::object_of({{"inputs", canonical(json::member(section, "inputs"))}});
  ContentsReader reader{document, scope, host, declared_inputs(declarations)};
  Contents& contents = reader.contents;
  for (const auto& [id, declaration] : reader.inputs) contents.inputs[id] = declaration;

  const json::Text settings = section_named(document.root(), "interlude");
  const json::Text projects = section_named(section, "projects");
  ServerRules rules;
  rules.read(document.root());
  if (scope == Entry::Scope::user) {
    contents.settings = read_settings(settings, host, reader.remarks);
    if (!document.is_toml()) reader.read_projects(projects, rules);
    rules.read(json::member(projects, folder));
  } else if (!settings.empty()) {
    reader.remarks.push_back({settings, "settings count in the user's file only"});
  }
  // The rest of another tool's settings may look like servers.
  if (!has_foreign_servers(document) ||
      std::ranges::any_of(json::members(section), holds_servers)) {
    reader.read_section(section, folder, rules, contents.entries);
  }
  for (const auto& [name, written, entry] : foreign_servers(document)) {
    if (!reader.read_entry(name, written, entry, folder, rules, contents.entries)) break;
  }

  contents.problems = sentences_of(document, reader.problems);
  contents.remarks = sentences_of(document, reader.remarks);
  return std::move(contents);
}

json::Text server_section(json::Text root) {
  const json::Text nested = json::member(root, "mcp");
  const bool is_nested = std::ranges::none_of(json::members(root), holds_servers) &&
                         std::ranges::any_of(json::members(nested), holds_servers);
  return is_nested ? nested : root;
}

NamedValues server_entries(json::Text section) {
  NamedValues entries;
  std::set<std::string> seen;
  for (const json::Member& member : json::members(section)) {
    if (!holds_servers(member)) continue;
    for (auto& entry : named_values(member.value)) {
      if (seen.insert(entry.first).second) entries.push_back(std::move(entry));
    }
  }
  // Claude Code's plugins, and people who paste from a README, leave the outer key out.
  for (auto& entry : named_values(section)) {
    const bool is_outline = entry.first == "servers" || entry.first == "mcpServers";
    if (!is_outline && looks_like_server(entry.second) && seen.insert(entry.first).second) {
      entries.push_back(std::move(entry));
    }
  }
  return entries;
}

}  // namespace interlude::config
