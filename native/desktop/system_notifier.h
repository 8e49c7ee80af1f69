#pragma once

#include <list>

#include "core/ports/notifier.h"
#include "native/loop/worker.h"

namespace interlude::native {

/// The Notifier port. Each notification has a thread, which sleeps until it is answered.
class SystemNotifier final : public Notifier {
 public:
  explicit SystemNotifier(Loop& loop) : loop_(loop), probes_(loop) {}

  Handle probe(Callback<void(Result<Daemon>)> done) override;
  Handle show(DesktopNotification notification, Events events) override;

 private:
  /// Outlives its handle, until the thread has taken the notification down.
  struct Showing {
    explicit Showing(Loop& loop) : thread(loop) {}
    Worker thread;
    Handle job;
  };

  Loop& loop_;
  Worker probes_;
  std::list<Showing> showings_;
};

}  // namespace interlude::native
