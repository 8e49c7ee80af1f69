#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_set>

#include "broker/caught/loopback_redirect.h"
#include "broker/server/profile.h"
#include "mcp/dialect/user_interaction_tracker.h"

namespace interlude::broker {

/// A link that has passed the policy.
struct Destination {
  link::Judgement link;
  /// Equal for links that lead to the same place for the same reason: origin, path and message.
  std::string page;

  const std::string& url() const { return link.url.text; }
};

/// One prompt and one tab, with the tracking of what the person does there. Any number of calls
/// may wait on it. LinkPrompts owns it while it is live.
class LinkPrompt : public std::enable_shared_from_this<LinkPrompt> {
 public:
  enum class Signal {
    changed,
    retry,  ///< The user says so.
    hint,   ///< It may be complete.
  };

  LinkPrompt(Server& server, Destination destination, const mcp::LinkDemand& demand);
  Result<> ask(const mcp::LinkDemand& demand);

  const Destination& destination() const { return destination_; }
  const std::string& url() const { return destination_.url(); }
  const interaction::Interaction& interaction() const { return open_question_->interaction(); }
  interaction::State state() const { return interaction().state; }
  bool is_live() const { return !interaction::has_ended(state()); }
  /// The server has reported progress, so it will report completion too.
  bool is_tracked() const { return is_tracked_; }

  /// For a call that waits on it, or the server's request that brought it.
  Handle wait_on(Callback<void(Signal)> listener) { return listeners_.add(std::move(listener)); }
  /// Hears the same signals, after those who wait on it, and does not keep it up.
  Handle watch(Callback<void(Signal)> listener) { return watchers_.add(std::move(listener)); }
  bool has_waiters() const { return !listeners_.empty(); }
  void join(const SafeText& caller) { open_question_->join(caller); }

  /// The server's id for the link that was shown.
  const std::string& id() const { return id_; }
  /// Whether that id stands for this link, or for one that shares it.
  bool answers_to(const std::string& id) const { return ids_.contains(id); }
  void add_id(const std::string& id);
  /// The server has given the same link again: its newest id is the one to track.
  void renew(const std::string& id);
  /// Shows a message that came with it beside the first, since either may hold the code to type.
  void restate(const SafeText& message);

  /// Its link came through an opener, a log or a result, and not through the protocol.
  bool is_caught() const { return is_caught_; }
  /// The server now asks through the protocol for the link that was caught.
  void adopt(const mcp::LinkDemand& demand);
  /// When the user was asked, by Services::next_number.
  uint64_t asked_at() const { return asked_at_; }
  /// Where the server listens for the end of it, if it does.
  const std::optional<LoopbackRedirect>& redirect() const { return redirect_; }

  const SafeText& device_code() const { return interaction().link()->device_code; }
  bool has_other_device_code(const SafeText& code) const;
  /// Does nothing if it already has one.
  void add_device_code(const SafeText& code) {
    if (device_code().empty()) replace_device_code(code);
  }
  void replace_device_code(const SafeText& code);

  /// With `complete`, `withdraw` or `lose`.
  void end(interaction::Event event);
  /// Takes it down unless someone still waits on it.
  void end_if_unwanted();

  /// When it was completed, by Services::next_number; zero if it was not.
  uint64_t completed_at() const { return completed_at_; }
  /// It is live, or was completed while the attempt that was sent at `sent_at` was on its way.
  bool stands_for(uint64_t sent_at) const { return is_live() || completed_at_ > sent_at; }
  /// A call got through after it, so asking for it was not in vain.
  bool has_served = false;

 private:
  void on_change();
  void track();
  Result<> deliver(std::string_view pasted);
  void signal(Signal signal);

  Server& server_;
  Destination destination_;
  SafeText first_message_;
  std::string id_;
  std::unordered_set<std::string> ids_;
  bool is_trackable_;
  bool is_tracked_ = false;
  bool is_caught_;
  std::optional<LoopbackRedirect> redirect_;
  Handle delivering_;
  uint64_t asked_at_;
  uint64_t completed_at_ = 0;
  std::unique_ptr<interaction::OpenQuestion> open_question_;
  std::optional<mcp::Tracker> tracker_;
  Listeners<Signal> listeners_;
  Listeners<Signal> watchers_;
};

}  // namespace interlude::broker
