#include "mcp/transport/stderr_lines.h"

#include <utility>

#include "core/text/strings.h"

namespace interlude::mcp {
namespace {

constexpr size_t longest_stderr_line = 2000;
// Past the limit for links, so that one which is cut short here is blocked, and never offered.
constexpr size_t longest_unmasked_line = 2 * limits::link_bytes;
// Shorter values are flags and ports, and hiding those would garble every line.
constexpr size_t shortest_secret = 6;
constexpr size_t longest_stack_trace = 30;

bool names_an_error(std::string_view line) {
  return line.find("Error") != line.npos || line.find("error") != line.npos;
}

}  // namespace

StderrLines::StderrLines(const Command& command, Callback<void(std::string_view)> emit,
                         Callback<void(std::string_view)> emit_unmasked)
    : emit_(std::move(emit)), emit_unmasked_(std::move(emit_unmasked)) {
  for (const auto& [name, value] : command.environment) {
    if (value.size() >= shortest_secret) secrets_.push_back(value);
  }
}

void StderrLines::take(std::string_view bytes) {
  for (;;) {
    const size_t end = bytes.find('\n');
    unfinished_ += bytes.substr(0, std::min(end, longest_unmasked_line - unfinished_.size()));
    if (end == bytes.npos) return;
    bytes.remove_prefix(end + 1);
    flush();
  }
}

void StderrLines::flush() {
  take_line(unfinished_);
  unfinished_.clear();
}

void StderrLines::take_line(std::string_view text) {
  if (trim(text).empty()) return;
  if (emit_unmasked_) emit_unmasked_(text.substr(0, longest_unmasked_line));
  std::string line(text.substr(0, longest_stderr_line));
  constexpr std::string_view mask = "[hidden]";
  for (const std::string& secret : secrets_) {
    for (size_t at = line.find(secret); at != line.npos; at = line.find(secret, at + mask.size())) {
      line.replace(at, secret.size(), mask);
    }
  }
  emit_(line);

  const bool is_trace = line.front() == ' ' || line.front() == '\t';
  const bool follows_error =
      names_an_error(last_line_) && ++lines_since_error_ < longest_stack_trace;
  if (follows_error && (is_trace || !names_an_error(line))) return;
  last_line_ = std::move(line);
  lines_since_error_ = 0;
}

}  // namespace interlude::mcp
