#include <algorithm>

#include "config/format/shell_words.h"
#include "config/resolve/variables.h"
#include "core/json/json_text.h"
#include "core/path.h"
#include "core/text/encoding.h"
#include "core/version.h"
#include "gateway/lists/list_cache.h"

namespace interlude::gateway {
namespace {

/// Variables that differ with every shell, terminal or run of an agent. A final `*` matches any
/// ending.
// clang-format off
constexpr std::string_view volatile_variables[] = {
    // Shells, and their prompts and histories.
    "_", "PWD", "OLDPWD", "SHLVL", "RANDOM", "COLUMNS", "LINES", "INIT_CWD", "ATUIN_*", "DIRENV_*",
    "FNM_MULTISHELL_PATH", "MCFLY_*", "POSH_*", "STARSHIP_*", "__MISE_*", "_P9K_*", "P9K_*",
    // Terminals and multiplexers.
    "TERM", "TERM_*", "COLORTERM", "COLORFGBG", "GPG_TTY", "TTY", "WINDOW", "WINDOWID", "STY",
    "TMUX*", "ZELLIJ*", "ALACRITTY_*", "GHOSTTY_*", "GNOME_TERMINAL_*", "ITERM_*", "KITTY_*",
    "KONSOLE_*", "SHELL_SESSION_ID", "TERMINATOR_*", "TILIX_ID", "VTE_VERSION", "WARP_*",
    "WEZTERM_*", "WT_*",
    // Logins and desktops.
    "SSH_*", "DBUS_*", "XDG_SESSION_*", "XDG_VTNR", "XDG_ACTIVATION_TOKEN", "XAUTHORITY",
    "DESKTOP_STARTUP_ID", "GIO_LAUNCHED_*", "INVOCATION_ID", "JOURNAL_STREAM", "MANAGERPID",
    "SYSTEMD_EXEC_PID", "SECURITYSESSIONID", "LaunchInstanceID", "WSL_INTEROP",
    // Editors and agents.
    "INTERLUDE_SOCKET", "NVIM*", "VSCODE_*", "CURSOR_*", "INSIDE_EMACS", "AI_AGENT", "CLAUDECODE",
    "CLAUDE_CODE_*", "CLAUDE_PID", "CODEX_*", "GEMINI_CLI*", "OPENCODE*",
    // opencode has this one only in a run in which it has looked for its plugins.
    "npm_config_user_agent",
};
// clang-format on

/// Folders that are put on PATH under a new name for each run.
constexpr std::string_view volatile_folders[] = {"/codex-arg0", "fnm_multishells"};

bool is_volatile(std::string_view name) {
  return std::ranges::any_of(volatile_variables, [name](std::string_view pattern) {
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : name == pattern;
  });
}

std::vector<Path> lasting_folders(const Host& host) {
  const std::string path = host.variable("PATH").value_or("");
  std::vector<Path> folders;
  for (const std::string_view folder : split(path, host.conventions().list_separator)) {
    const auto marks = [folder](std::string_view mark) { return Path(folder).contains(mark); };
    if (std::ranges::none_of(volatile_folders, marks)) folders.emplace_back(folder);
  }
  return folders;
}

void collect_strings(json::Text value, std::vector<std::string>& strings) {
  if (auto string = json::as_string(value)) strings.push_back(std::move(*string));
  for (const json::Member& member : json::members(value)) collect_strings(member.value, strings);
  for (const json::Text element : json::elements(value)) collect_strings(element, strings);
}

/// Each string of the entry that could be a file's name: whole, by its words, and after a `=`.
std::vector<std::string> possible_paths(const config::Entry& entry,
                                        const config::Variables& variables) {
  std::vector<std::string> written;
  collect_strings(json::member(entry.definition, "server"), written);
  std::vector<std::string> paths;
  const auto add = [&](std::string_view text) {
    if (auto path = variables.expand_path(text)) paths.push_back(std::move(*path));
  };
  for (const std::string& text : written) {
    add(text);
    if (const size_t sign = text.find('='); sign != text.npos) add(text.substr(sign + 1));
    const auto line = config::split_command_line(text);
    if (line && line->words.size() > 1) std::ranges::for_each(line->words, add);
  }
  return paths;
}

}  // namespace

std::string cache_key(Ports ports, const config::Configuration& configuration,
                      const config::Entry& entry, mcp::Abilities abilities) {
  const std::vector<Path>& workspace = configuration.sources().folders;
  // The name and the file are also what a sign-in is stored under.
  std::vector<std::string> parts{std::string(version()),
                                 abilities.draws_forms ? "forms" : "",
                                 abilities.lists_roots ? "roots" : "",
                                 entry.name,
                                 entry.file,
                                 entry.definition,
                                 entry.folder};
  parts.insert(parts.end(), workspace.begin(), workspace.end());

  const std::vector<Path> path = lasting_folders(ports.host);
  const Conventions& system = ports.host.conventions();
  for (const auto& [name, value] : ports.host.environment()) {
    const bool is_named = name.size() > 1 && entry.definition.contains(name);
    const std::string key = system.variable_key(name);
    if (is_volatile(key) && !is_named) continue;
    parts.push_back(concat(key, '=', key == "PATH" ? join(path, ":") : value));
  }

  const auto add_file = [&](const Path& file) {
    const std::optional<FileStatus> status = ports.files.status(file);
    if (!status || status->is_folder) return false;
    parts.push_back(
        concat(file, ' ', status->size, ' ', status->modified.time_since_epoch().count()));
    return true;
  };
  const config::Variables variables{ports.host, entry.folder, workspace};
  const json::Text written = json::member(entry.definition, "server");
  const auto cwd = variables.expand_path(json::string_member(written, "cwd").value_or(""));
  const Path directory = entry.folder / (cwd ? *cwd : "");
  for (const std::string& name : possible_paths(entry, variables)) {
    const auto is_program_in = [&](const auto& folder) {
      return std::ranges::any_of(system.program_endings, [&](const std::string& ending) {
        return add_file(folder / (name + ending));
      });
    };
    if (add_file(directory / name) || add_file(entry.folder / name)) continue;
    if (Path(name).is_bare_name()) (void)std::ranges::any_of(path, is_program_in);
  }
  return hex(sha256(json::quoted_list_of(parts))).substr(0, 32);
}

}  // namespace interlude::gateway
