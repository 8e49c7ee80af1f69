#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The programs with which servers open a browser, and what their arguments ask for.
namespace interlude::mcp {

/// The name that `$BROWSER` is given.
inline constexpr std::string_view browser_stand_in = "interlude-browser";

/// Every program that we stand in for.
std::vector<std::string> opener_names();

struct OpenerCommand {
  /// The http and https links that it opens, not yet judged.
  std::vector<std::string> links;
  /// It asks which application opens web links. On a desktop that it does not know, xdg-open runs
  /// that one directly, and turns to `$BROWSER` only if it is told of none.
  bool asks_for_default_browser = false;
};

/// Empty for a command that is the real program's to run.
OpenerCommand read_opener_command(std::string_view name, std::span<const std::string> arguments);

}  // namespace interlude::mcp
