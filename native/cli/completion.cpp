#include <algorithm>
#include <utility>

#include "core/errors.h"
#include "native/cli/commands.h"

namespace interlude::native {
namespace {

// The bash of macOS is 3.2, which has no mapfile or compopt.
constexpr const char* bash_script = R"sh(# bash completion for interlude
_interlude() {
  local line current=${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=()
  while IFS=$'\t' read -r line _; do
    if [[ $line == :files ]]; then
      compopt -o default 2>/dev/null
    elif [[ $line == "$current"* ]]; then
      COMPREPLY+=("$line")
    fi
  done < <(command interlude __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -F _interlude interlude
)sh";

constexpr const char* zsh_script = R"sh(#compdef interlude
_interlude() {
  local -a lines
  lines=(${(f)"$(command interlude __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if [[ $lines[1] == :files ]]; then
    _files
  else
    lines=("${(@)lines//:/\\:}")
    lines=("${(@)lines/$'\t'/:}")
    (( $#lines )) && _describe interlude lines
  fi
}
if [[ $funcstack[1] == _interlude ]]; then
  _interlude "$@"
else
  compdef _interlude interlude
fi
)sh";

constexpr const char* fish_script = R"sh(# fish completion for interlude
function __interlude_complete
    set -l current (commandline --cut-at-cursor --current-token)
    set -l words (commandline --cut-at-cursor --current-process --tokenize)
    set -e words[1]
    set -l lines (command interlude __complete $words "$current" 2>/dev/null)
    if test "$lines[1]" = :files
        __fish_complete_path "$current"
    else
        string join \n -- $lines
    end
end
complete --command interlude --no-files --arguments '(__interlude_complete)'
)sh";

/// Where the words before the last one have led.
struct Position {
  const CommandDefinition* command;
  /// The option whose value comes next.
  const Parameter* open_option = nullptr;
  size_t arguments = 0;
  bool has_passed_options = false;
  terminal::Flags flags;

  void take(const std::string& word) {
    // Bash makes three words of `--config=FILE`.
    if (open_option && word == "=") return;
    if (const Parameter* const option = std::exchange(open_option, nullptr)) {
      if (option->name() == "--config") flags.config_file = Path(word);
    } else if (word == "--") {
      has_passed_options = true;
    } else if (word.starts_with('-') && !has_passed_options) {
      for (const Parameter& named : command->parameters) {
        if (std::ranges::count(named.flags, word) > 0 && !named.value.empty()) open_option = &named;
      }
    } else {
      const auto inner = std::ranges::find(command->commands, word, &CommandDefinition::name);
      if (inner == command->commands.end() || arguments > 0) {
        ++arguments;
      } else {
        command = &*inner;
      }
    }
  }

  std::string_view expected_value() const {
    if (open_option) return open_option->value;
    size_t index = 0;
    for (const Parameter& one : command->parameters) {
      if (one.flags.empty() && (index++ == arguments || one.repeats)) return one.value;
    }
    return "";
  }
};

}  // namespace

Result<Task> completion_script(std::string_view shell) {
  if (shell == "bash") return Notice{0, bash_script};
  if (shell == "zsh") return Notice{0, zsh_script};
  if (shell == "fish") return Notice{0, fish_script};
  return invalid("SHELL is bash, zsh or fish");
}

Invocation complete(const CommandDefinition& program, std::span<const std::string> words) {
  if (words.empty()) return {Notice{}};
  Position position{&program};
  for (const std::string& word : words.first(words.size() - 1)) position.take(word);

  std::string lines;
  if (words.back().starts_with('-') && !position.open_option && !position.has_passed_options) {
    for (const Parameter& option : position.command->parameters) {
      if (option.flags.empty() || option.summary.empty()) continue;
      lines += concat(option.name(), '\t', option.summary, '\n');
    }
    return {Notice{0, lines}};
  }
  const std::string_view value = position.expected_value();
  if (value == "FILE" || value == "COMMAND" || value == "TARGET") return {Notice{0, ":files\n"}};
  if (value == "SHELL") return {Notice{0, "bash\nzsh\nfish\n"}};

  if (!position.open_option && position.arguments == 0) {
    for (const CommandDefinition& inner : position.command->commands) {
      if (!inner.summary.empty()) lines += concat(inner.name, '\t', inner.summary, '\n');
    }
  }
  if (value != "SERVER" && value != "ID") return {Notice{0, lines}};
  using Kind = terminal::Complete::Kind;
  return {terminal::Complete{value == "ID" ? Kind::input : Kind::server, lines}, position.flags};
}

}  // namespace interlude::native
