#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "core/ports/notifier.h"

/// org.freedesktop.Notifications, through GIO. Each call blocks, so none is made on the loop's
/// thread.
namespace interlude::native::notification_daemon {

/// Lets another thread end a `show`.
class Withdrawal {
 public:
  void request();
  bool is_requested();
  /// `wake` runs on the thread that requests, and never after it has been replaced.
  void set_wake(Callback<void()> wake);

 private:
  std::mutex mutex_;
  bool is_requested_ = false;
  Callback<void()> wake_;
};

Result<Notifier::Daemon> probe();

/// Returns when the notification is down, with the key of the action if one was chosen.
Result<std::optional<std::string>> show(const DesktopNotification& notification,
                                        Withdrawal& withdrawal);

}  // namespace interlude::native::notification_daemon
