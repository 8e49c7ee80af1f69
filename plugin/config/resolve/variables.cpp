#include "config/resolve/variables.h"

#include <algorithm>

#include "core/errors.h"
#include "core/limits.h"
#include "core/text/scanning.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

constexpr size_t deepest_reference = 8;
constexpr size_t longest_reference = 4 * limits::kibibyte;
constexpr size_t longest_expansion = limits::mebibyte;

Error needs_trusted_workspace(std::string_view form) {
  return unavailable("needs ${", safe_text(form),
                     "}, and the editor is in Restricted Mode; trust the "
                     "workspace first");
}

Result<std::string> folder_value(const Variables& variables, std::string_view form,
                                 std::string_view name) {
  if (variables.is_restricted) return needs_trusted_workspace(form);
  Path folder = variables.folder;
  if (!name.empty()) {
    const auto found = std::ranges::find(variables.folders, name, &Path::name);
    if (found == variables.folders.end()) {
      return unavailable("needs the workspace folder ", quoted_name(name), "; open it first");
    }
    folder = *found;
  }
  if (folder.empty()) return unavailable("needs ${", safe_text(form), "}; open a folder first");
  return variables.host.conventions().spelling_of(
      form == "workspaceFolderBasename" ? folder.name() : std::string_view(folder));
}

/// NAME or NAME:-default. `${env:NAME}` means our own environment before the entry's.
Result<std::string> environment_value(const Variables& variables, std::string_view body,
                                      bool ours_first) {
  const size_t split = body.find(":-");
  const Conventions& system = variables.host.conventions();
  const std::string name = system.variable_key(body.substr(0, split));
  if (variables.is_restricted && (name == "PWD" || name == "CLAUDE_PROJECT_DIR")) {
    if (split == body.npos) return needs_trusted_workspace(name);
    return variables.expand(body.substr(split + 2));
  }
  std::optional<std::string> value = variables.host.variable(name);
  const auto own = std::ranges::find(variables.own, name, [&](const auto& variable) {
    return system.variable_key(variable.first);
  });
  if (own != variables.own.end() && !(ours_first && value)) value = own->second;
  if (!value && name == "CLAUDE_PROJECT_DIR" && !variables.folder.empty()) value = variables.folder;

  if (split != body.npos && value.value_or("").empty()) {
    return variables.expand(body.substr(split + 2));
  }
  if (value) return *value;
  const SafeText shown = safe_text(name, 100);
  return unavailable("needs the variable ", shown,
                     ", which is not set; set it where Interlude starts or in an \"envFile\", "
                     "or give a default with ${",
                     shown, ":-default}");
}

Result<std::string> noted(const Variables& variables, Result<std::string> value) {
  if (value && variables.filled_values) variables.filled_values->insert(*value);
  return value;
}

Result<std::string> reference_value(const Variables& variables, std::string_view reference) {
  const std::string_view body = reference.substr(2, reference.size() - 3);
  const auto [form, argument] = split_once(body, ':');
  const bool has_default = argument.starts_with('-');

  const Conventions& system = variables.host.conventions();
  if (body == "userHome") return system.spelling_of(variables.host.home());
  if (body == "pathSeparator" || body == "/") return system.spelling_of("/");
  if (body == "cwd" && variables.folder.empty())
    return system.spelling_of(variables.host.working_directory());
  if (form == "workspaceFolder" || form == "workspaceFolderBasename" || form == "workspaceRoot" ||
      form == "cwd") {
    if (has_default && (variables.folder.empty() || variables.is_restricted)) {
      return variables.expand(argument.substr(1));
    }
    return folder_value(variables, form, has_default ? "" : argument);
  }
  if (form != body) {
    if (form == "env") return noted(variables, environment_value(variables, argument, true));
    if (form == "input" && variables.slow) {
      return noted(variables, variables.slow->input(std::string(argument)));
    }
    if (form == "cmd" && variables.slow)
      return noted(variables, variables.output_of(trim(argument)));
    if (form == "input" || form == "cmd" || form == "config" || form == "command" ||
        form == "file") {
      return unavailable("uses ${", safe_text(form), ":...}, which Interlude cannot fill in here; ",
                         "write the value itself, or use ${env:NAME}");
    }
  }
  if (is_variable_name(form) && (form == body || has_default)) {
    return noted(variables, environment_value(variables, body, false));
  }
  // Such as ${1} or ${name%.*}: meant for a shell that the entry runs.
  return std::string(reference);
}

}  // namespace

void Variables::set(const std::string& name, std::optional<std::string> value) {
  const Conventions& system = host.conventions();
  std::erase_if(own, [&](const auto& old) {
    return system.variable_key(old.first) == system.variable_key(name);
  });
  if (value) own[name] = std::move(*value);
}

Result<std::string> Variables::expand(std::string_view text) const {
  std::string out;
  for (size_t at = text.find('$'); at != text.npos; at = text.find('$')) {
    out += take_start(text, at);
    if (text.starts_with("$${")) {
      out += take_start(text, 3).substr(1);
    } else if (const size_t length = reference_length(text)) {
      const Result<std::string> value = reference_value(*this, take_start(text, length));
      if (!value) return value.error();
      out += *value;
    } else {
      out += take_start(text, 1);
    }
    if (out.size() > longest_expansion) return Error{Reason::limit, "is longer than 1 MiB"};
  }
  return out += text;
}

// Values reach the shell as variables of its own, so that it never reads them as code.
Result<std::string> Variables::output_of(std::string_view script) const {
  const bool is_cmd = host.conventions().shell == Conventions::Shell::cmd;
  Command command{
      .program = is_cmd ? "cmd.exe" : "/bin/sh", .environment = own, .directory = folder};
  command.unset_variables = unset;
  std::string text = is_cmd ? "" : "exec </dev/null; ";
  char quote = '\0';
  for (size_t at = 0; at < script.size(); ++at) {
    const char next = script[at];
    if (const size_t length = reference_length(script.substr(at))) {
      const std::string_view reference = script.substr(at, length);
      Result<std::string> value = expand(reference);
      if (!value) return value;
      if (is_cmd && value->find_first_of("\"\r\n") != value->npos) {
        return unavailable(
            "would give cmd.exe a value with a quote or a line break, which it reads as code");
      }
      const std::string name = concat("INTERLUDE_VALUE_", at);
      const std::string use = is_cmd ? concat('%', name, '%') : concat("${", name, '}');
      const std::string_view before = quote == '"' ? "" : quote == '\'' ? "'\"" : "\"";
      const std::string after(before.rbegin(), before.rend());
      text += *value == reference ? *value : concat(before, use, after);
      command.environment[name] = std::move(*value);
      at += length - 1;
      continue;
    }
    text += next;
    const bool escapes = is_cmd ? next == '^' && quote == '\0' : next == '\\' && quote != '\'';
    if (escapes && at + 1 < script.size()) {
      text += script[++at];
    } else if (quote == '\0' ? next == '"' || (next == '\'' && !is_cmd) : next == quote) {
      quote = quote == '\0' ? next : '\0';
    }
  }
  command.arguments =
      is_cmd ? std::vector<std::string>{"/d", "/v:off", "/s", "/c", concat("<NUL ", text)}
             : std::vector<std::string>{"-c", text};
  return slow->output_of(command);
}

Result<std::string> Variables::expand_path(std::string_view text) const {
  if (text != "~" && !Path(text).starts_with("~/")) return expand(text);
  return expand(concat("${userHome}", text.substr(1)));
}

size_t reference_length(std::string_view text) {
  if (!text.starts_with("${")) return 0;
  size_t depth = 0;
  for (size_t at = 1; at < std::min(text.size(), longest_reference); ++at) {
    if (text[at] == '{' && ++depth > deepest_reference) break;
    if (text[at] == '}' && --depth == 0) return at + 1;
  }
  return 0;
}

}  // namespace interlude::config
