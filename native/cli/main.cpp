#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>

#include <uv.h>

#include "demo/demo_server.h"
#include "editor/editor_front.h"
#include "gateway/gateway_front.h"
#include "multiplexer/multiplexer.h"
#include "native/cli/command_line.h"
#include "native/cli/opener_stand_in.h"
#include "native/cli/terminal.h"
#include "native/platform/this_process.h"
#include "native/process/environment.h"
#include "native/runtime.h"
#include "setup/stable_program_path.h"
#include "terminal/terminal_front.h"

// Each `run` joins one front to the real ports, and turns the loop until that front is done.
namespace interlude::native {
namespace {

Callback<void(int)> stopper(Runtime& runtime) {
  return [&runtime](int status) { runtime.stop(status); };
}

/// A signal takes the front's own way out, which finishes a token refresh.
template <typename Front>
int run_until_it_leaves(Runtime& runtime, Front& front) {
  const Handle signals = runtime.on_signal([&front](int status) { front.leave(status); });
  return runtime.run();
}

int run(const Notice& notice, const terminal::Flags& /*flags*/) {
  std::fputs(notice.text.c_str(), notice.status == 0 ? stdout : stderr);
  return notice.status;
}

int run(const ServeEditor& /*task*/, const terminal::Flags& flags) {
  Runtime runtime;
  setup::refresh_program_copy(runtime.ports());
  editor::EditorFront front(runtime.ports(), runtime.browser(), runtime.stdio(),
                            {.config_file = flags.config_file, .exit = stopper(runtime)});
  return run_until_it_leaves(runtime, front);
}

/// Also sets our own variables, so it comes before anything reads them.
std::optional<config::WrappedServer> wrapped_server(const ServeAgent& task) {
  if (!task.wrapping) return std::nullopt;
  config::WrappedServer wrapped{*task.wrapping};
  for (const std::string& pair : task.own_variables) {
    const std::string name = pair.substr(0, pair.find('='));
    wrapped.agents_variables.emplace(name, own_variable(name.c_str()));
    uv_os_setenv(name.c_str(), pair.substr(name.size() + 1).c_str());
  }
  return wrapped;
}

int run(const ServeAgent& task, const terminal::Flags& flags) {
  std::optional<config::WrappedServer> wrapped = wrapped_server(task);
  Runtime runtime;
  gateway::GatewayFront front(runtime.ports(), runtime.browser(), runtime.notifier(),
                              runtime.stdio(),
                              {.config_file = flags.config_file,
                               .server = task.server,
                               .wrapped = std::move(wrapped),
                               .answer_within = task.answer_within,
                               .exit = stopper(runtime)});
  return run_until_it_leaves(runtime, front);
}

int run(const ServeDemo& /*task*/, const terminal::Flags& /*flags*/) {
  Runtime runtime;
  const demo::DemoServer server(runtime.ports().pages, runtime.ports().host, runtime.stdio(),
                                [&runtime] { runtime.stop(0); });
  return runtime.run();
}

int run(const Multiplex& task, const terminal::Flags& /*flags*/) {
  const Callback<void()> finish_detaching = detach(task.socket.parent());
  Runtime runtime;
  multiplexer::Multiplexer multiplexer(runtime.ports(), [&runtime] { runtime.stop(0); });
  if (const Result<> listening = multiplexer.listen(task.socket); !listening) {
    throw std::runtime_error(listening.error().message);
  }
  finish_detaching();
  return runtime.run();
}

int run(const terminal::Command& command, const terminal::Flags& flags) {
  Runtime runtime;
  const auto terminal = open_terminal(runtime);
  const terminal::TerminalFront front(
      runtime.ports(), runtime.browser(), *terminal,
      {.command = command, .flags = flags, .exit = stopper(runtime)});
  return runtime.run();
}

}  // namespace
}  // namespace interlude::native

int main(int count, char** arguments) try {
  using namespace interlude::native;
  const std::vector<std::string> words = own_arguments(count, arguments);
  if (const auto status = run_as_stand_in(words)) return *status;
  const Invocation invocation = parse_command_line(words);
  return std::visit([&](const auto& task) { return run(task, invocation.flags); }, invocation.task);
} catch (const std::exception& error) {
  std::fprintf(stderr, "interlude: %s\n", error.what());
  return EXIT_FAILURE;
}
