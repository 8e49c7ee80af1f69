#include "native/posix/process/login_path.h"

#include <pwd.h>
#include <unistd.h>

#include "core/limits.h"
#include "core/text/strings.h"
#include "native/process/environment.h"
#include "native/process/program_search.h"

namespace interlude::native {
namespace {

constexpr Duration shell_patience{4000};
/// Long enough for servers that start together, short enough to see what was just installed.
constexpr Duration path_freshness{30'000};

// Start-up files may print anything, so the answer is marked. /bin/sh prints it, since fish and
// nushell keep PATH as a list.
constexpr std::string_view path_mark = "\nINTERLUDE_PATH=";
constexpr const char* print_path = R"(/bin/sh -c 'printf "\nINTERLUDE_PATH=%s\n" "$PATH"')";

std::string login_shell() {
  if (std::string shell = first_variable({"SHELL"}); !shell.empty()) return shell;
  const passwd* account = getpwuid(geteuid());
  return account != nullptr && *account->pw_shell != '\0' ? account->pw_shell : "/bin/sh";
}

std::vector<std::string> shell_arguments(std::string_view shell, bool interactive) {
  std::vector<std::string> arguments;
  // csh takes -l only as its sole argument.
  if (!shell.ends_with("csh")) arguments.emplace_back("-l");
  if (interactive) arguments.emplace_back("-i");
  arguments.insert(arguments.end(), {"-c", print_path});
  return arguments;
}

}  // namespace

Handle LoginPath::get(Callback<void(const std::string&)> done) {
  if (learnt_at_ && loop_.now() - *learnt_at_ < path_freshness) {
    return loop_.after({}, [this, done = std::move(done)] { done(path_); });
  }
  if (!attempt_) next_turn_ = loop_.after({}, [this] { ask(true); });
  return waiting_.add([this, done = std::move(done)]() mutable {
    if (done) std::exchange(done, {})(path_);
  });
}

void LoginPath::abandon() {
  next_turn_.reset();
  if (attempt_) groups_.kill_now(attempt_->shell);
  attempt_.reset();
}

// Version managers such as nvm set PATH for interactive shells only.
void LoginPath::ask(bool interactive) {
  const Result<Path> shell = find_program(login_shell(), folders_of({own_path()}));
  Result<Pipe> pipe = open_pipe();
  if (!shell || !pipe) return finish({});
  const Result<pid_t> child = groups_.start({shell->str(), shell_arguments(*shell, interactive)},
                                            {.output = pipe->writer.get()}, [](const Exit&) {});
  if (!child) return finish({});

  const auto fail = [this, interactive] { give_up(interactive); };
  attempt_ = {*child,
              std::make_unique<PipeStream>(loop_, std::move(pipe->reader), Descriptor()),
              {},
              loop_.after(shell_patience, fail)};
  attempt_->output->start({[this](std::string_view bytes) { read(bytes); }, fail});
}

void LoginPath::read(std::string_view bytes) {
  std::string& unread = attempt_->unread;
  unread += bytes;
  const size_t mark = unread.find(path_mark);
  const size_t end = mark == std::string::npos ? mark : unread.find('\n', mark + 1);
  if (end != std::string::npos) {
    // It has time to run its logout files.
    groups_.end_gently(attempt_->shell);
    finish(unread.substr(mark + path_mark.size(), end - mark - path_mark.size()));
  } else if (unread.size() > limits::mebibyte) {
    unread.erase(0, unread.size() - 64 * limits::kibibyte);
  }
}

// An interactive start-up may wait for a key, or exec another shell.
void LoginPath::give_up(bool interactive) {
  abandon();
  if (interactive) return ask(false);
  finish({});
}

void LoginPath::finish(std::string path) {
  attempt_.reset();
  path_ = std::move(path);
  learnt_at_ = loop_.now();
  waiting_.notify();
}

}  // namespace interlude::native
