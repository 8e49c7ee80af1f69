#pragma once

#include <memory>

#include "core/ports.h"
#include "core/ports/notifier.h"
#include "interaction/browser.h"

struct uv_loop_s;

namespace interlude::native {

/// The event loop and every port on a real OS. A process has one, which outlives all that uses it.
class Runtime {
 public:
  Runtime();
  /// Lets the reader of `stdio` have what is unsent, and sees every server out. Both are bounded,
  /// and take no time unless the other side lingers.
  ~Runtime();

  Ports& ports();
  interaction::Browser& browser();
  Notifier& notifier();
  uv_loop_s* loop();

  /// Our stdin and stdout as a protocol stream, made on first use. From then on, whatever else
  /// writes to stdout lands on stderr.
  Stream& stdio();

  /// SIGINT, SIGTERM and SIGHUP call `stop(128 + signal)`, or give that status to this while the
  /// handle lives.
  Handle on_signal(Callback<void(int status)> received);

  /// Turns the loop until `stop` is called, before or meanwhile, and gives that status.
  int run();
  /// The first status counts.
  void stop(int status);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace interlude::native
