#include "terminal/commands/servers/unfinished_sign_in.h"

#include <utility>

#include "core/text/strings.h"

namespace interlude::terminal {
namespace {

/// Servers do not wait for their opener, so it may run after their answer has arrived.
constexpr Duration time_for_a_late_opener = std::chrono::seconds(1);
constexpr Duration between_looks{100};

bool speaks_of_signing_in(std::string_view output) {
  constexpr size_t longest_notice = 4096;
  if (output.size() > longest_notice) return false;
  const std::string text = ascii_lower(output);
  const auto has = [&text](std::string_view word) { return text.find(word) != text.npos; };
  return has("browser") && (has("auth") || has("sign") || has("login") || has("log in"));
}

class SignInWait {
 public:
  SignInWait(Session& session, Callback<void()> done)
      : session_(session),
        done_(std::move(done)),
        opener_due_(session.ports().clock.now() + time_for_a_late_opener) {
    look_soon();
  }

 private:
  void look_soon() {
    looking_ = session_.ports().clock.after(between_looks, [this] { look(); });
  }

  void look() {
    const bool is_unfinished = session_.broker().has_unfinished_links();
    if (is_unfinished && !std::exchange(has_seen_link_, true)) {
      session_.console().say(
          "The server has answered, and is kept running until you have finished.", Tone::quiet);
    }
    const bool may_come = !has_seen_link_ && session_.ports().clock.now() < opener_due_;
    is_unfinished || may_come ? look_soon() : done_();
  }

  Session& session_;
  Callback<void()> done_;
  Duration opener_due_;
  bool has_seen_link_ = false;
  Handle looking_;
};

}  // namespace

bool may_have_unfinished_sign_in(Session& session, const Outcome& outcome) {
  if (!session.is_about_a_server() || !session.terminal().is_attended()) return false;
  if (session.broker().has_unfinished_links()) return true;
  const bool has_answered =
      outcome.status == ExitStatus::success || outcome.status == ExitStatus::failed;
  return has_answered &&
         (speaks_of_signing_in(outcome.output) || speaks_of_signing_in(outcome.complaint));
}

Handle await_unfinished_sign_in(Session& session, Callback<void()> done) {
  return Handle::owning(std::make_unique<SignInWait>(session, std::move(done)));
}

}  // namespace interlude::terminal
