#include "native/desktop/system_notifier.h"

#include "native/platform/notifications.h"

namespace interlude::native {

Handle SystemNotifier::probe(Callback<void(Result<Daemon>)> done) {
  // Connecting to a bus that has hung has no timeout of its own.
  return probes_.run_within(std::chrono::seconds(6),
                            {Reason::unavailable, "the notification daemon did not answer"},
                            &notifications::probe, std::move(done));
}

Handle SystemNotifier::show(DesktopNotification notification, Events events) {
  using Outcome = Result<std::optional<std::string>>;
  const auto withdrawal = std::make_shared<notifications::Withdrawal>();
  const auto showing = showings_.emplace(showings_.end(), loop_);
  showing->job = showing->thread.run<Outcome>(
      [notification = std::move(notification), withdrawal] {
        return notifications::show(notification, *withdrawal);
      },
      [this, showing, withdrawal, events = std::move(events)](Outcome outcome) {
        showings_.erase(showing);
        if (withdrawal->is_requested()) return;
        if (!outcome) return events.failed(outcome.error());
        const std::optional<std::string>& key = *outcome;
        key ? events.chosen(*key) : events.closed();
      });
  return Handle([withdrawal] { withdrawal->request(); });
}

}  // namespace interlude::native
