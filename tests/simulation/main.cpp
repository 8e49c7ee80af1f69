#include <cinttypes>
#include <cstdio>

#include "core/text/strings.h"
#include "simulation.h"

namespace {

namespace simulation = interlude::simulation;

int replay(uint64_t seed) {
  simulation::Tally tally;
  const auto print = [](const std::string& line) { std::puts(line.c_str()); };
  return simulation::play(seed, tally, print) ? 1 : 0;
}

int play_range(uint64_t first, uint64_t last) {
  simulation::Tally tally;
  uint64_t failures = 0;
  for (uint64_t seed = first; seed <= last; ++seed) {
    const auto violation = simulation::play(seed, tally);
    if (!violation) continue;
    ++failures;
    std::printf("seed %" PRIu64 ": %s\n", seed, violation->c_str());
  }
  for (const auto& [event, count] : tally) std::printf("%12" PRIu64 "  %s\n", count, event.c_str());
  std::printf("%" PRIu64 " of %" PRIu64 " seeds failed\n", failures, last - first + 1);
  return failures == 0 ? 0 : 1;
}

}  // namespace

int main(int count, char** arguments) {
  // Line by line, so that a crash loses none.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  const auto first = interlude::parse_unsigned(count > 1 ? arguments[1] : "");
  const auto last = interlude::parse_unsigned(count > 2 ? arguments[2] : "");
  if (count == 2 && first) return replay(*first);
  if (count == 3 && first && last && *first <= *last) return play_range(*first, *last);

  std::fputs(
      "usage: simulate SEED          plays one seed, and tells what happens\n"
      "       simulate FIRST LAST    plays a range, and names the seeds that fail\n",
      stderr);
  return 2;
}
