#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "core/callback.h"

/// The real backend among made-up callers, servers and a person, on fake ports and virtual time. A
/// seed decides all that they do, and an InvariantChecker watches from outside.
namespace interlude::simulation {

/// How often each kind of event and ending came about.
using Tally = std::map<std::string, uint64_t, std::less<>>;
/// Hears the story of a run, a line at a time.
using Trace = Callback<void(const std::string&)>;

/// Plays one seed, and gives the first invariant that it broke. A crash prints the seed.
std::optional<std::string> play(uint64_t seed, Tally& tally, Trace trace = {});

}  // namespace interlude::simulation
