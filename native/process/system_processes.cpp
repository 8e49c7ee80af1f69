#include "native/process/system_processes.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/path.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/files/paths.h"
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

  void note_exit(Exit how) {
    exit = how;
    complaints.end_when_empty();
    stdio.end_when_empty();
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
  RunningServer(ProcessGroups& groups, pid_t group, std::shared_ptr<ServerPipes> pipes)
      : groups_(groups), group_(group), pipes_(std::move(pipes)) {}

  ~RunningServer() override {
    pipes_->events = {};
    pipes_->stdio.close_output();
    pipes_->stdio.start({[](std::string_view) {}});
    pipes_->stdio.set_paused(false);
    // After its exit, the number may be another server's.
    if (!pipes_->exit) groups_.end_gently(group_);
  }

  Stream& stdio() override { return pipes_->stdio; }

 private:
  ProcessGroups& groups_;
  pid_t group_;
  std::shared_ptr<ServerPipes> pipes_;
};

Result<> check_directory(const std::string& directory) {
  if (directory.empty() || access((directory + "/.").c_str(), X_OK) == 0) return {};
  const char* fault = errno == EACCES ? " may not be entered" : " does not exist";
  return Error{Reason::unavailable, concat("its working directory ", safe_text(directory), fault,
                                           "; check `cwd` in its entry")};
}

/// The command with the path of its program, if the PATH that it would get is enough to run it.
std::optional<Command> resolve_as_given(Command command) {
  const auto given = command.environment.find("PATH");
  const Folders folders =
      folders_of({given == command.environment.end() ? own_path() : given->second});
  const Result<std::string> program = find_program(command.program, folders, command.directory);
  if (!program) return std::nullopt;
  const auto interpreter = interpreter_from_path(*program);
  if (interpreter && !find_program(*interpreter, folders, command.directory)) return std::nullopt;
  command.program = *program;
  return command;
}

/// The child gets the wider PATH too, as `npx` needs it to find `node`.
Result<Command> resolve_with(const std::string& login_path, Command command) {
  std::string& path = command.environment["PATH"];
  const Result<std::string> program =
      find_program(command.program, folders_of({path, login_path, own_path()}), command.directory);
  if (!program) return program.error();
  path = join(folders_of({path, login_path, own_path(), Path(*program).parent()}), ":");
  command.program = *program;
  return command;
}

}  // namespace

Result<Processes::Aliases> SystemProcesses::make_aliases(std::span<const std::string> names) {
  auto folder = AliasFolder::make(files_, groups_.cleanup(), names);
  if (!folder) return folder.error();
  const std::string path = (*folder)->path();
  alias_folders_[path] = std::move(*folder);
  return Aliases{Path(path), Handle([this, path] { alias_folders_.erase(path); })};
}

Handle SystemProcesses::spawn(Command command, Events events) {
  if (!command.directory.empty()) command.directory = Path(absolute(command.directory));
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
        if (command.program.find('/') != std::string::npos) {
          const Result<std::string> program = find_program(command.program, {}, command.directory);
          if (!program) return events.started(program.error());
        }
        step = login_path_.get([this, command, events](const std::string& login_path) {
          events.started(start(resolve_with(login_path, command), events));
        });
      });
  return Handle::owning(std::move(step));
}

Result<std::unique_ptr<Process>> SystemProcesses::start(const Result<Command>& resolved,
                                                        const Events& events) {
  if (!resolved) return resolved.error();
  Result<Pipe> input = open_pipe();
  Result<Pipe> output = open_pipe();
  Result<Pipe> errors = open_pipe();
  for (const Result<Pipe>* pipe : {&input, &output, &errors}) {
    if (!*pipe) return pipe->error();
  }

  auto pipes = std::make_shared<ServerPipes>(loop_, std::move(input->writer),
                                             std::move(output->reader), std::move(errors->reader));
  pipes->events = {{}, events.complained, events.exited};

  // The server keeps its folder while it shuts down, or it would find the real openers then.
  Command command = *resolved;
  std::shared_ptr<AliasFolder> aliases;
  if (const auto found = alias_folders_.find(command.alias_folder); found != alias_folders_.end()) {
    aliases = found->second;
    std::string& path = command.environment.try_emplace("PATH", own_path()).first->second;
    path = concat(aliases->path(), path.empty() ? "" : ":", path);
  }
  const Result<pid_t> child =
      groups_.start(command, {input->reader.get(), output->writer.get(), errors->writer.get()},
                    [pipes, aliases](Exit exit) { pipes->note_exit(exit); });
  if (!child) return child.error();
  return std::make_unique<RunningServer>(groups_, *child, std::move(pipes));
}

}  // namespace interlude::native
