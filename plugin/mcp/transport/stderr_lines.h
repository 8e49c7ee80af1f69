#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/callback.h"
#include "core/ports/processes.h"
#include "core/text/text.h"

namespace interlude::mcp {

/// Cuts a server's stderr into short lines, less the secrets that its entry gave it.
class StderrLines {
 public:
  /// `emit_unmasked` gets each line first, with nothing hidden and as long as a link may be.
  /// Optional.
  StderrLines(const Command& command, Callback<void(std::string_view)> emit,
              Callback<void(std::string_view)> emit_unmasked);

  void take(std::string_view bytes);
  /// A whole line that came another way.
  void take_line(std::string_view text);
  /// Emits an unfinished line.
  void flush();

  /// The line most likely to say why the server ended. It may be empty.
  SafeText likely_cause() const { return safe_text(safe_log_line(last_line_), 200); }

 private:
  std::vector<std::string> secrets_;
  Callback<void(std::string_view)> emit_;
  Callback<void(std::string_view)> emit_unmasked_;
  std::string unfinished_;
  std::string last_line_;
  /// Lines since `last_line_`, if that named an error: a stack trace says less than its first line.
  size_t lines_since_error_ = 0;
};

}  // namespace interlude::mcp
