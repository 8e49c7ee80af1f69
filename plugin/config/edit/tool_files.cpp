#include "config/edit/tool_files.h"

namespace interlude::config {
namespace {

Path folder_named_by(const Host& host, const char* variable, const Path& otherwise) {
  const std::string value = host.variable(variable).value_or("");
  return value.empty() ? otherwise : host.working_directory() / Path(value);
}

}  // namespace

std::vector<KnownFile> known_files(const Host& host) {
  const Path home = host.home();
  const Path applications = host.folder(Host::Folder::applications);
  // opencode follows this convention on every system, and Zed on all but Windows.
  const Path dot_config = folder_named_by(host, "XDG_CONFIG_HOME", home / ".config");
  std::vector<KnownFile> known = {
      {tools::claude_code, folder_named_by(host, "CLAUDE_CONFIG_DIR", home) / ".claude.json"},
      {tools::codex, folder_named_by(host, "CODEX_HOME", home / ".codex") / "config.toml"},
      {tools::cursor, home / ".cursor/mcp.json"},
      {tools::mcphub, home / ".config/mcphub/servers.json"},
      {tools::gemini, folder_named_by(host, "GEMINI_CLI_HOME", home) / ".gemini/settings.json"},
      {tools::copilot,
       folder_named_by(host, "COPILOT_HOME", home / ".copilot") / "mcp-config.json"},
      {tools::opencode, dot_config / "opencode/config.json"},
      {tools::opencode, dot_config / "opencode/opencode.json"},
      {tools::opencode, dot_config / "opencode/opencode.jsonc"},
      {tools::opencode, home / ".opencode/opencode.json"},
      {tools::opencode, home / ".opencode/opencode.jsonc"},
      {"Windsurf", home / ".codeium/windsurf/mcp_config.json"},
      {"VS Code Server", home / ".vscode-server/data/User/mcp.json"},
      {"code-server", home / ".local/share/code-server/User/mcp.json"},
      {"Zed", dot_config / "zed/settings.json"},
      {tools::claude_desktop, applications / "Claude/claude_desktop_config.json"},
      {"VS Code", applications / "Code/User/mcp.json"},
      {"VS Code settings", applications / "Code/User/settings.json"},
      {"VS Code Insiders", applications / "Code - Insiders/User/mcp.json"},
      {"VSCodium", applications / "VSCodium/User/mcp.json"},
  };
  if (applications != dot_config) known.push_back({"Zed", applications / "Zed/settings.json"});
  return known;
}

Path claude_code_settings(const Host& host) {
  return folder_named_by(host, "CLAUDE_CONFIG_DIR", host.home() / ".claude") / "settings.json";
}

}  // namespace interlude::config
