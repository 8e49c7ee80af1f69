#include "crash_note.h"

#include <csignal>
#include <string>

#include <unistd.h>

#include "core/text/strings.h"

namespace interlude::simulation {
namespace {

std::string crash_note;

void on_crash(int signal) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, crash_note.data(), crash_note.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void name_on_crash(uint64_t seed) {
  if (crash_note.empty()) {
    std::signal(SIGABRT, on_crash);
#ifndef INTERLUDE_SANITIZE  // A sanitizer's own handler has more to say, and then aborts.
    std::signal(SIGSEGV, on_crash);
#endif
  }
  crash_note = concat("seed ", seed, " crashed\n");
}

}  // namespace interlude::simulation

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names.
extern "C" const char* __asan_default_options() {
  return "abort_on_error=1";
}
extern "C" const char* __ubsan_default_options() {
  return "abort_on_error=1:print_stacktrace=1";
}
// NOLINTEND(bugprone-reserved-identifier)
