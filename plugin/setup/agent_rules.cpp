#include "setup/agent_rules.h"

#include <algorithm>

#include "config/edit/tool_files.h"
#include "config/format/document.h"
#include "core/text/strings.h"

namespace interlude::setup {
namespace {

/// A missing file is an empty one.
Result<config::Document> read_settings(Files& files, const Path& path) {
  const auto bytes = files.read(path);
  if (!bytes) return bytes.error();
  return config::Document::parse(path, bytes->value_or(""));
}

}  // namespace

Result<AgentRules> AgentRules::read(Ports ports, const Agent& agent, json::Text root) {
  AgentRules rules;
  rules.call_limit_ = agent.call_limit;
  if (std::string_view(agent.name) == config::tools::claude_code) {
    if (Result<> done = rules.read_claude_code(ports, root); !done) return done.error();
  } else if (std::string_view(agent.name) == config::tools::codex) {
    for (const Path& folder : ports.host.policy_folders()) {
      for (const char* name : {"codex/requirements.toml", "OpenAI/Codex/requirements.toml"}) {
        const auto requirements = read_settings(ports.files, folder / name);
        if (!requirements) return requirements.error();
        rules.names_every_command_ |= !json::member(requirements->root(), "mcp_servers").empty();
      }
    }
  }
  return rules;
}

Result<> AgentRules::read_claude_code(Ports ports, json::Text root) {
  std::vector<Path> paths{config::claude_code_settings(ports.host)};
  for (const Path& folder : ports.host.policy_folders()) {
    for (const char* name : {"claude-code", "ClaudeCode"}) {
      paths.push_back(folder / name / "managed-settings.json");
      const Path more = folder / name / "managed-settings.d";
      for (const std::string& file : ports.files.list(more)) {
        if (file.ends_with(".json")) paths.push_back(more / file);
      }
    }
  }
  std::optional<std::string> milliseconds = ports.host.variable("MCP_TOOL_TIMEOUT");
  rules_.read(root);
  for (const Path& path : paths) {
    const auto settings = read_settings(ports.files, path);
    if (!settings) return settings.error();
    rules_.read(settings->root());
    const json::Text limit =
        json::member(json::member(settings->root(), "env"), "MCP_TOOL_TIMEOUT");
    if (!limit.empty()) milliseconds = config::scalar_text(limit);
  }
  if (const auto limit = parse_unsigned(milliseconds.value_or(""))) {
    call_limit_ = Duration(std::min<uint64_t>(*limit, Duration(std::chrono::hours(24)).count()));
  }

  // A project's rules bind the user's servers too. One that cannot be read binds nothing.
  for (const auto& project : config::named_values(json::member(root, "projects"))) {
    for (const char* name : {".claude/settings.json", ".claude/settings.local.json"}) {
      const auto settings = read_settings(ports.files, Path(project.first) / name);
      if (settings) rules_.read(settings->root());
    }
  }
  return {};
}

bool AgentRules::tell_apart(const std::string& name, json::Text entry,
                            const std::vector<std::string>& wrapped) const {
  const config::EntryTemplate wrapper{.command = wrapped.front(),
                                      .arguments = {wrapped.begin() + 1, wrapped.end()}};
  return names_every_command_ ||
         rules_.tell_apart(name, config::read_entry_template(entry), wrapper);
}

}  // namespace interlude::setup
