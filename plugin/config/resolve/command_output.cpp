#include "config/resolve/command_output.h"

#include <memory>

#include "core/limits.h"
#include "core/text/strings.h"

namespace interlude::config {
namespace {

/// Long enough to unlock a password manager.
constexpr Duration command_patience = std::chrono::minutes(2);
constexpr size_t longest_output = 64 * limits::kibibyte;

struct CommandRun {
  void finish(Result<std::string> result) {
    timer.reset();
    process.reset();
    starting.reset();
    done(std::move(result));
  }

  void fail(const SafeText& what) {
    finish(Error{Reason::unavailable,
                 concat("has a command that ", what, "; run it in a terminal to see why")});
  }

  void start(Result<std::unique_ptr<Process>> started) {
    if (!started) return fail("could not start");
    process = std::move(*started);
    process->stdio().start({
        .received =
            [this](std::string_view bytes) {
              output += bytes;
              if (output.size() > longest_output) fail("printed more than 64 KiB");
            },
        .ended = [] {},
    });
  }

  void end(const SafeText& how) {
    if (how != "exited with status 0") return fail(how);
    finish(std::string(trim(output)));
  }

  Callback<void(Result<std::string>)> done;
  std::string output;
  Handle timer;
  Handle starting;
  std::unique_ptr<Process> process;
};

}  // namespace

Handle read_command_output(Ports ports, Command command, Callback<void(Result<std::string>)> done) {
  auto owned = std::make_unique<CommandRun>();
  CommandRun* const run = owned.get();
  run->done = std::move(done);
  run->timer = ports.clock.after(command_patience, [run] { run->fail("ran for two minutes"); });
  run->starting = ports.processes.spawn(
      std::move(command),
      {
          .started =
              [run](Result<std::unique_ptr<Process>> started) { run->start(std::move(started)); },
          .complained = [](std::string_view) {},
          .exited = [run](const SafeText& how) { run->end(how); },
      });
  return Handle::owning(std::move(owned));
}

}  // namespace interlude::config
