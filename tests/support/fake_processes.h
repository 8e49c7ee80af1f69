#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/path.h"
#include "core/ports/processes.h"
#include "core/text/text.h"
#include "support/fake_stream.h"

namespace interlude::testing {

/// The test's side of one spawned program.
class FakeChild : public std::enable_shared_from_this<FakeChild> {
 public:
  FakeChild(FakeClock& clock, Command spawned, Processes::Events events)
      : command(std::move(spawned)), stdio(clock), clock_(clock), events_(std::move(events)) {}

  /// Writes to stderr.
  void complain(std::string bytes) {
    clock_.post([self = shared_from_this(), bytes = std::move(bytes)] {
      if (self->events_.complained) self->events_.complained(bytes);
    });
  }

  /// Closes stdout, and reports the exit once the reader has come to that end.
  void exit(std::string how = "exited with status 1") {
    if (std::exchange(exited_, true)) return;
    const auto report = [weak = weak_from_this(), how = std::move(how)] {
      const auto self = weak.lock();
      if (self && self->events_.exited) self->events_.exited(safe_text(how));
    };
    if (read_to_end_) clock_.post(report);
    stdio.on_read_to_end = report;
    stdio.close();
  }

  /// It has neither exited nor been dropped by the code under test.
  bool running() const { return !exited_ && !stdio.dropped(); }

  const Command command;
  FakeStream stdio;

 private:
  friend class FakeProcesses;

  class Running final : public Process {
   public:
    explicit Running(const std::shared_ptr<FakeChild>& child)
        : child_(*child), stdio_(FakeStream::lend({child, &child->stdio})) {
      child_.stdio.on_read_to_end = [weak = std::weak_ptr(child)] {
        if (const auto self = weak.lock()) self->read_to_end_ = true;
      };
    }
    ~Running() override { child_.events_ = {}; }
    Stream& stdio() override { return *stdio_; }

   private:
    FakeChild& child_;
    std::unique_ptr<Stream> stdio_;
  };

  FakeClock& clock_;
  Processes::Events events_;
  bool exited_ = false;
  bool read_to_end_ = false;
};

class FakeProcesses final : public Processes {
 public:
  explicit FakeProcesses(FakeClock& clock) : clock_(clock) {}

  Handle spawn(Command command, Events events) override {
    return clock_.after(start_delay, [this, command = std::move(command),
                                      events = std::move(events)] { start(command, events); });
  }

  Result<Aliases> make_aliases(std::span<const std::string> /*names*/) override {
    // Processes on one machine share its sockets, so the name is unique among all of them.
    static unsigned made = 0;
    return Aliases{Path("/run/user/1000/interlude-opener-" + std::to_string(++made))};
  }

  FakeChild& last() const { return *children.back(); }
  size_t running() const {
    return std::count_if(children.begin(), children.end(),
                         [](const auto& child) { return child->running(); });
  }

  /// Every child that started, oldest first.
  std::vector<std::shared_ptr<FakeChild>> children;
  /// Programs that fail to start, and the message that each fails with.
  std::map<std::string, std::string> missing;
  /// Optional: hears of each child before the code under test does.
  Callback<void(const std::shared_ptr<FakeChild>&)> on_spawn;
  Duration start_delay{};

 private:
  void start(const Command& command, const Events& events) {
    if (const auto found = missing.find(command.program); found != missing.end()) {
      events.started(Error{Reason::unavailable, safe_text(found->second)});
      return;
    }
    const auto child =
        std::make_shared<FakeChild>(clock_, command, Events{{}, events.complained, events.exited});
    std::unique_ptr<Process> process = std::make_unique<FakeChild::Running>(child);
    children.push_back(child);
    if (on_spawn) on_spawn(child);
    events.started(std::move(process));
  }

  FakeClock& clock_;
};

}  // namespace interlude::testing
