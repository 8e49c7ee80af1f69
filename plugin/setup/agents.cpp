#include "setup/agents.h"

#include <algorithm>

#include "config/format/document.h"

namespace interlude::setup {

std::span<const Agent> agents() {
  using std::chrono::seconds;
  static const Agent all[] = {
      {.id = "claude-code",
       .name = config::tools::claude_code,
       .neutral_keys = {"alwaysLoad", "description", "disabled", "timeout"},
       .limit_key = "timeout"},
      {.id = "codex",
       .name = config::tools::codex,
       .servers_key = "mcp_servers",
       .headers_key = "http_headers",
       .neutral_keys = {"default_tools_approval_mode", "disabled_tools", "enabled", "enabled_tools",
                        "name", "omit_tools_from", "required", "startup_readiness",
                        "startup_timeout_ms", "startup_timeout_sec", "supports_parallel_tool_calls",
                        "tool_input_schema_max_bytes", "tool_timeout_sec", "tools"},
       .has_bare_environment = true,
       .call_limit = seconds(60),
       .limit_key = "tool_timeout_sec",
       .limit_unit = seconds(1)},
      {.id = "gemini",
       .name = config::tools::gemini,
       .neutral_keys = {"description", "excludeTools", "includeTools", "timeout", "trust"},
       .call_limit = seconds(600),
       .limit_key = "timeout"},
      // Progress restarts its clock.
      {.id = "opencode",
       .name = config::tools::opencode,
       .servers_key = "mcp",
       .has_command_list = true,
       .environment_key = "environment",
       .stdio_type = "local",
       .http_type = "remote",
       .neutral_keys = {"enabled", "timeout"}},
      {.id = "cursor",
       .name = config::tools::cursor,
       .splits_command = true,
       .neutral_keys = {"description", "disabled", "enabled", "name"},
       .has_bare_environment = true,
       .call_limit = seconds(60)},
      {.id = "claude-desktop",
       .name = config::tools::claude_desktop,
       .reads_remote_entries = false,
       .has_bare_environment = true,
       .call_limit = seconds(60)},
  };
  return all;
}

Result<AgentRules> AgentRules::read(Ports ports, const Agent& agent, json::Text root) {
  AgentRules rules;
  rules.call_limit_ = agent.call_limit;
  if (agent.is(config::tools::claude_code)) {
    if (Result<> done = rules.read_claude_code(ports, root); !done) return done.error();
  } else if (agent.is(config::tools::codex)) {
    for (const Path& folder : ports.host.policy_folders()) {
      for (const char* name : {"codex/requirements.toml", "OpenAI/Codex/requirements.toml"}) {
        const auto requirements = config::Document::read(ports.files, folder / name);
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
    const auto settings = config::Document::read(ports.files, path);
    if (!settings) return settings.error();
    rules_.read(settings->root());
    const json::Text limit = config::value_at(settings->root(), {"env", "MCP_TOOL_TIMEOUT"});
    if (!limit.empty()) milliseconds = config::scalar_text(limit);
  }
  if (const auto limit = parse_unsigned(milliseconds.value_or(""))) {
    call_limit_ = Duration(std::min<uint64_t>(*limit, Duration(std::chrono::hours(24)).count()));
  }

  // A project's rules bind the user's servers too. One that cannot be read binds nothing.
  for (const auto& project : config::named_values(json::member(root, "projects"))) {
    for (const char* name : {".claude/settings.json", ".claude/settings.local.json"}) {
      const auto settings = config::Document::read(ports.files, Path(project.first) / name);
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
