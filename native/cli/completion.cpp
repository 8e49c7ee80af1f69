#include "native/cli/completion.h"

#include <algorithm>
#include <utility>

#include "core/text/strings.h"

namespace interlude::native {
namespace {

// The bash of macOS is 3.2, which has no mapfile or compopt.
constexpr std::string_view bash_script = R"sh(# bash completion for interlude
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

constexpr std::string_view zsh_script = R"sh(#compdef interlude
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

constexpr std::string_view fish_script = R"sh(# fish completion for interlude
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

using Parameter = CommandTree::Parameter;

const Parameter* option_named(const CommandTree& command, const std::string& flag) {
  const auto found = std::ranges::find_if(command.options, [&](const Parameter& option) {
    return std::ranges::count(option.flags, flag) != 0;
  });
  return found == command.options.end() ? nullptr : &*found;
}

/// Where the words before the last one have led.
struct Position {
  const CommandTree* command;
  /// The option whose value comes next.
  const Parameter* open_option = nullptr;
  size_t arguments = 0;
  bool has_passed_options = false;
  terminal::Flags flags;

  void take(const std::string& word) {
    // Bash makes three words of `--config=FILE`.
    if (open_option && word == "=") return;
    if (const Parameter* const option = std::exchange(open_option, nullptr)) {
      if (option->flags.back() == "--config") flags.config_file = Path(word);
    } else if (word == "--") {
      has_passed_options = true;
    } else if (word.starts_with('-') && !has_passed_options) {
      const Parameter* const named = option_named(*command, word);
      if (named && !named->value.empty()) open_option = named;
    } else {
      const auto inner = std::ranges::find(command->commands, word, &CommandTree::name);
      if (inner == command->commands.end() || arguments > 0) {
        ++arguments;
      } else {
        command = &*inner;
      }
    }
  }

  std::string_view expected_value() const {
    if (open_option) return open_option->value;
    const std::vector<Parameter>& all = command->arguments;
    if (arguments < all.size()) return all[arguments].value;
    return !all.empty() && all.back().repeats ? std::string_view(all.back().value) : "";
  }
};

}  // namespace

std::optional<std::string_view> completion_script(std::string_view shell) {
  if (shell == "bash") return bash_script;
  if (shell == "zsh") return zsh_script;
  if (shell == "fish") return fish_script;
  return std::nullopt;
}

Invocation complete(const CommandTree& program, std::span<const std::string> words) {
  if (words.empty()) return {Notice{}};
  Position position{&program};
  for (const std::string& word : words.first(words.size() - 1)) position.take(word);

  std::string lines;
  if (words.back().starts_with('-') && !position.open_option && !position.has_passed_options) {
    for (const Parameter& option : position.command->options) {
      lines += concat(option.flags.back(), '\t', option.summary, '\n');
    }
    return {Notice{0, lines}};
  }
  const std::string_view value = position.expected_value();
  if (value == "FILE" || value == "COMMAND" || value == "TARGET") return {Notice{0, ":files\n"}};
  if (value == "SHELL") return {Notice{0, "bash\nzsh\nfish\n"}};

  if (!position.open_option && position.arguments == 0) {
    for (const CommandTree& inner : position.command->commands) {
      lines += concat(inner.name, '\t', inner.summary, '\n');
    }
  }
  if (value != "SERVER" && value != "ID") return {Notice{0, lines}};
  using Kind = terminal::Complete::Kind;
  return {terminal::Complete{value == "ID" ? Kind::input : Kind::server, lines}, position.flags};
}

}  // namespace interlude::native
