#pragma once

#include <optional>
#include <span>
#include <string>

/// Our binary as a server runs it in place of `xdg-open` and its like.
namespace interlude::native {

/// The first thing that `main` does. Under an opener's name it does that opener's job, and gives
/// the exit status. Under any other it gives nothing, and takes another Interlude's stand-ins out
/// of our environment, so that a link which the user has approved reaches the real browser.
std::optional<int> run_as_stand_in(std::span<const std::string> arguments);

}  // namespace interlude::native
