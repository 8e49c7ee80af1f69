#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/path.h"
#include "core/ports.h"

/// The dialect of servers that open the browser themselves. Such a server finds our own binary
/// under each opener's name, and that hands the link to a socket in the same folder.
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

/// Keeps the user's `$BROWSER`, for what is no link.
inline constexpr const char* real_browser_variable = "INTERLUDE_REAL_BROWSER";

/// Gives `command` the environment in which its openers are ours, for as long as the handle is
/// kept. A `BROWSER` that it already has stays as written. `opened` hears each link, not yet
/// judged, and gives false if it is blocked. It may drop the handle.
Result<Handle> stand_in_for_openers(Ports ports, Command& command,
                                    Callback<bool(std::string_view url)> opened);

/// The stand-in's end: hands one link to the owner of `folder`. `done` gets false if the link is
/// blocked, or nobody is there to take it.
Handle submit_link(Ports ports, const Path& folder, std::string_view url,
                   Callback<void(bool is_taken)> done);

}  // namespace interlude::mcp
