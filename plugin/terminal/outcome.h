#pragma once

#include <string>
#include <vector>

#include "rpc/message.h"

namespace interlude::terminal {

/// Scripts rely on these, and docs/terminal.md lists them. A signal gives 128 and its number.
enum class ExitStatus {
  success = 0,
  failed = 1,
  usage = 2,
  unavailable = 3,
  not_approved = 4,
  needs_terminal = 5,
  outcome_unknown = 6,
};

/// How a command ended. It is written once the prompts are down and the terminal is restored.
struct Outcome {
  ExitStatus status = ExitStatus::success;
  /// For stdout, as it is.
  std::string output;
  /// For stderr: a sentence or more on each line.
  SafeText complaint;
  /// For stderr: the end of a failed server's log.
  std::vector<SafeText> log;
};

/// One of our own failures. With `as_json`, stdout gets it too, as `{"error": ...}`.
Outcome failure(const Error& error, bool as_json);

/// A tool's result as text that is safe on a terminal. What is not text is named in brackets.
std::string result_text(json::Text result);

/// What a tool call's answer means for the command. With `as_json`, stdout gets its exact bytes.
Outcome outcome_of(const Result<rpc::Answer>& answer, std::string_view server, bool as_json);

}  // namespace interlude::terminal
