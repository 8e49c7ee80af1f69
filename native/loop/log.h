#pragma once

#include <string_view>

namespace interlude::native {

/// One line on stderr, cut to what a pipe takes in one piece. It never waits for the reader: lines
/// that do not fit are dropped, and counted in the next one that does.
void log_line(std::string_view line);

}  // namespace interlude::native
