#include "native/process/system_processes.h"

#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/loop/pipe_stream.h"
#include "native/platform/this_process.h"
#include "native/process/environment.h"
#include "native/process/program_search.h"

namespace interlude::native {
namespace {

/// Our ends of a server's pipes. They stay open until it has exited, even if its Process is
/// dropped, so that it can write as it shuts down.
struct ServerPipes {
  ServerPipes(Loop& loop, Descriptor input, Descriptor output, Descriptor errors)
      : stdio(loop, std::move(output), std::move(input)),
        complaints(loop, std::move(errors), Descriptor()) {
    stdio.on_end([this] { count_ending(); });
    complaints.on_end([this] { count_ending(); });
    complaints.start({[this](std::string_view bytes) {
      if (events.complained) events.complained(bytes);
    }});
  }

  void note_exit(const Exit& how) {
    exit = how;
    if (how.may_leave_pipes_open) {
      complaints.end_when_empty();
      stdio.end_when_empty();
    }
    count_ending();
  }

  void count_ending() {
    if (--endings_to_come == 0 && events.exited) events.exited(exit->describe());
  }

  PipeStream stdio;
  PipeStream complaints;
  Processes::Events events;
  std::optional<Exit> exit;
  /// Of stdout, of stderr and of the process.
  int endings_to_come = 3;
};

class RunningServer final : public Process {
 public:
  RunningServer(Children& children, int child, std::shared_ptr<ServerPipes> pipes)
      : children_(children), child_(child), pipes_(std::move(pipes)) {}

  ~RunningServer() override {
    pipes_->events = {};
    pipes_->stdio.close_output();
    pipes_->stdio.start({[](std::string_view) {}});
    pipes_->stdio.set_paused(false);
    // After its exit, the number may be another server's.
    if (!pipes_->exit) children_.end_gently(child_);
  }

  Stream& stdio() override { return pipes_->stdio; }

 private:
  Children& children_;
  int child_;
  std::shared_ptr<ServerPipes> pipes_;
};

Result<> check_directory(const Path& directory) {
  const FileCall entered(uv_fs_access, directory.with_ending("/.").c_str(), X_OK);
  if (directory.empty() || entered) return {};
  const char* fault = entered.status == UV_EACCES ? " may not be entered" : " does not exist";
  return Error{Reason::unavailable, concat("its working directory ", safe_text(directory), fault,
                                           "; check `cwd` in its entry")};
}

/// The PATH that the command is given, under whichever name this system takes for it.
std::string& given_path(Command& command, const std::string& otherwise) {
  for (auto& [name, value] : command.environment) {
    if (system_conventions().variable_key(name) == "PATH") return value;
  }
  return command.environment["PATH"] = otherwise;
}

/// The command with the path of its program, if the PATH that it would get is enough to run it.
std::optional<Command> resolve_as_given(Command command) {
  Command copy = command;
  const Folders folders = folders_of({given_path(copy, own_path())});
  const Result<Path> program = find_program(command.program, folders, command.directory);
  if (!program) return std::nullopt;
  const auto interpreter = interpreter_from_path(*program);
  if (interpreter && !find_program(*interpreter, folders, command.directory)) return std::nullopt;
  command.program = program->str();
  return command;
}

/// The child gets the wider PATH too, as `npx` needs it to find `node`.
Result<Command> resolve_with(const std::string& login_path, Command command) {
  std::string& path = given_path(command, "");
  const Result<Path> program =
      find_program(command.program, folders_of({path, login_path, own_path()}), command.directory);
  if (!program) return program.error();
  path = path_of(folders_of({path, login_path, own_path(), program->parent()}));
  command.program = program->str();
  return command;
}

}  // namespace

Result<Processes::Aliases> SystemProcesses::make_aliases(std::span<const std::string> names) {
  Result<Aliases> made = children_.make_aliases(names);
  if (!made) return made.error();
  const Path path = made->folder;
  alias_folders_[path] = std::make_shared<Handle>(std::move(made->kept));
  return Aliases{path, Handle([this, path] { alias_folders_.erase(path); })};
}

Handle SystemProcesses::spawn(Command command, Events events) {
  if (!command.directory.empty()) command.directory = current_directory() / command.directory;
  auto step = std::make_unique<Handle>();
  *step = loop_.after(
      {}, [this, &step = *step, command = std::move(command), events = std::move(events)] {
        if (const Result<> usable = check_directory(command.directory); !usable) {
          return events.started(usable.error());
        }
        if (const auto resolved = resolve_as_given(command)) {
          return events.started(start(*resolved, events));
        }
        // No PATH helps a path that leads to no program.
        if (!Path(command.program).is_bare_name()) {
          const Result<Path> program = find_program(command.program, {}, command.directory);
          if (!program) return events.started(program.error());
        }
        step = children_.login_path([this, command, events](const std::string& login_path) {
          events.started(start(resolve_with(login_path, command), events));
        });
      });
  return Handle::owning(std::move(step));
}

Result<std::unique_ptr<Process>> SystemProcesses::start(const Result<Command>& resolved,
                                                        const Events& events) {
  if (!resolved) return resolved.error();
  Result<Pipe> input = open_pipe(0, UV_NONBLOCK_PIPE);
  Result<Pipe> output = open_pipe(UV_NONBLOCK_PIPE);
  Result<Pipe> errors = open_pipe(UV_NONBLOCK_PIPE);
  for (const Result<Pipe>* pipe : {&input, &output, &errors}) {
    if (!*pipe) return pipe->error();
  }

  auto pipes = std::make_shared<ServerPipes>(loop_, std::move(input->writer),
                                             std::move(output->reader), std::move(errors->reader));
  pipes->events = {{}, events.complained, events.exited};

  // The server keeps its folder while it shuts down, or it would find the real openers then.
  Command command = *resolved;
  std::shared_ptr<Handle> aliases;
  if (const auto found = alias_folders_.find(command.alias_folder); found != alias_folders_.end()) {
    aliases = found->second;
    std::string& path = given_path(command, own_path());
    path = path.empty() ? found->first.str() : path_of({found->first.str(), path});
  }
  const Result<int> child =
      children_.start(command, {input->reader.get(), output->writer.get(), errors->writer.get()},
                      [pipes, aliases](const Exit& exit) { pipes->note_exit(exit); });
  if (!child) return child.error();
  return std::make_unique<RunningServer>(children_, *child, std::move(pipes));
}

}  // namespace interlude::native
