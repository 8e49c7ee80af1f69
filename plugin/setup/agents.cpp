#include "setup/agents.h"

#include "config/edit/tool_files.h"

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

}  // namespace interlude::setup
