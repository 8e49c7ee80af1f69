#include "native/desktop/system_browser.h"

#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/desktop/opener_commands.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

constexpr Duration long_enough_to_be_open{1000};

/// Tries each command until one has opened the link.
class Opening {
 public:
  Opening(Loop& loop, Children& children, std::vector<Command> commands,
          Callback<void(Result<>)> done)
      : loop_(loop), children_(children), commands_(std::move(commands)), done_(std::move(done)) {
    try_next();
  }

 private:
  void try_next() {
    const Command& command = commands_[tried_++];
    Result<Handle> child = children_.start_apart(command, [this, &command](const Exit& exit) {
      if (exit.succeeded()) return finish({});
      fail(
          {Reason::unavailable, concat(safe_text(command.program), " ", exit.describe(),
                                       "; set $BROWSER or `openWith`, or open the link yourself")});
    });
    if (child) {
      exit_ = std::move(*child);
      timer_ = loop_.after(long_enough_to_be_open, [this] { finish({}); });
    } else {
      timer_ = loop_.after({}, [this, error = child.error()] { fail(error); });
    }
  }

  void fail(const Error& error) {
    if (tried_ < commands_.size()) return try_next();
    finish(error);
  }

  void finish(Result<> outcome) {
    timer_.reset();
    exit_.reset();
    done_(std::move(outcome));
  }

  Loop& loop_;
  Children& children_;
  std::vector<Command> commands_;
  size_t tried_ = 0;
  Callback<void(Result<>)> done_;
  Handle timer_;
  Handle exit_;
};

}  // namespace

Handle SystemBrowser::open(const interaction::ApprovedLink& link, const interaction::Opener& opener,
                           Callback<void(Result<>)> done) {
  Result<std::vector<Command>> commands = opener_commands(opener, link.url());
  if (!commands) {
    return loop_.after({}, [done = std::move(done), error = commands.error()] { done(error); });
  }
  return Handle::owning(
      std::make_unique<Opening>(loop_, children_, std::move(*commands), std::move(done)));
}

Result<SafeText> SystemBrowser::describe(const interaction::Opener& opener) {
  const Result<std::vector<Command>> commands = opener_commands(opener, {});
  if (!commands) return commands.error();
  return safe_text(commands->front().program);
}

bool SystemBrowser::is_elsewhere(const interaction::Opener& opener) const {
  return opener.kind != interaction::Opener::Kind::command &&
         !first_variable({"SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"}).empty() &&
         first_variable({"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}).empty();
}

}  // namespace interlude::native
