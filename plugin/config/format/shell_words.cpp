#include "config/format/shell_words.h"

#include <algorithm>

#include "config/resolve/variables.h"
#include "core/errors.h"
#include "core/path.h"
#include "core/text/scanning.h"

namespace interlude::config {
namespace {

struct Words {
  std::vector<std::string> list;
  bool has_open_quote = false;
  bool has_operator = false;
};

Words words_of(std::string_view line) {
  Words words;
  bool in_word = false;
  char quote = '\0';
  for (size_t at = 0; at < line.size(); ++at) {
    const char next = line[at];
    if (quote == '\0' && trim(line.substr(at, 1)).empty()) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) {
      words.list.emplace_back();
      if (std::string_view("|&;<>").find(next) != line.npos) words.has_operator = true;
    }
    std::string& word = words.list.back();
    const std::string_view escapable = quote == '\0' ? " \"'\\" : quote == '"' ? "\"\\" : "";
    if (const size_t length = reference_length(line.substr(at))) {
      word += line.substr(at, length);
      at += length - 1;
    } else if (next == '\\' && line.substr(at + 1, 1).find_first_of(escapable) == 0) {
      word += line[++at];
    } else if (quote == '\0' && line.substr(at, 2) == "\\\n") {
      ++at;
      if (word.empty()) words.list.pop_back(), in_word = false;
    } else if (quote == '\0' ? next == '"' || next == '\'' : next == quote) {
      quote = quote == '\0' ? next : '\0';
    } else {
      word += next;
    }
  }
  words.has_open_quote = quote != '\0';
  return words;
}

constexpr std::string_view command_runners[] = {"cmd", "cmd.exe", "env",  "exec", "nohup",
                                                "sh",  "bash",    "dash", "zsh",  "fish"};

bool starts_gateway(std::span<const std::string> words, std::string_view executable) {
  if (words.empty()) return false;
  const std::string program(Path(words[0]).name());
  if (program != "interlude" && program != "interlude.exe" && words[0] != executable) return false;
  size_t at = 1;
  while (at < words.size() && words[at].starts_with('-')) at += words[at] == "--config" ? 2 : 1;
  return at < words.size() && words[at] == "mcp";
}

}  // namespace

Result<CommandLine> split_command_line(std::string_view line) {
  Words words = words_of(line);
  if (words.has_open_quote) return invalid("has a quote that is not closed");
  if (words.has_operator) {
    return invalid("needs a shell; write it as sh -c '...'");
  }
  CommandLine command;
  for (std::string& word : words.list) {
    const auto [name, value] = split_once(word, '=');
    if (command.words.empty() && name != word && is_variable_name(name)) {
      command.environment[std::string(name)] = value;
    } else {
      command.words.push_back(std::move(word));
    }
  }
  if (command.words.empty() || command.words[0].empty()) {
    return invalid("names no program");
  }
  return command;
}

bool runs_gateway(std::span<const std::string> words, std::string_view executable) {
  if (starts_gateway(words, executable)) return true;
  if (words.empty() || std::ranges::count(command_runners, Path(words[0]).name()) == 0)
    return false;

  for (size_t at = 1; at < words.size(); ++at) {
    if (starts_gateway(words.subspan(at), executable)) return true;
    const std::vector<std::string> script = words_of(words[at]).list;
    for (size_t word = 0; word < script.size(); ++word) {
      if (starts_gateway(std::span(script).subspan(word), executable)) return true;
    }
  }
  return false;
}

}  // namespace interlude::config
