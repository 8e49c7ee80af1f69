#pragma once

#include <string>
#include <string_view>

#include "rpc/message.h"
#include "terminal/outcome.h"

namespace interlude::terminal {

/// A tool's result as text that is safe on a terminal. What is not text is named in brackets.
std::string result_text(json::Text result);

/// What a tool call's answer means for the command. With `as_json`, stdout gets its exact bytes.
Outcome outcome_of(const Result<rpc::Answer>& answer, std::string_view server, bool as_json);

}  // namespace interlude::terminal
