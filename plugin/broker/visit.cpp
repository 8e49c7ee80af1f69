#include "broker/visit.h"

#include <utility>

#include "core/strings.h"
#include "core/text.h"

namespace interlude::broker {

Visit::Visit(const Profile& profile, const Launcher& launcher, Destination destination,
             const mcp::LinkDemand& demand, Callback<void(Visit&)> ended)
    : profile_(profile),
      launcher_(launcher),
      destination_(std::move(destination)),
      ended_(std::move(ended)),
      id_(demand.id),
      is_trackable_(demand.is_trackable),
      is_caught_(demand.origin != interaction::LinkOrigin::protocol),
      device_code_(demand.device_code),
      asked_at_(profile.services.next_number()) {
  add_id(id_);
  if (!launcher.remote()) redirect_ = LoopbackRedirect::of(destination_.link.url);
}

Result<> Visit::ask(const mcp::LinkDemand& demand) {
  first_message_ = demand.message;
  interaction::Interactions::Asker asker{
      .changed = [this](const interaction::Interaction&) { on_change(); },
      .retry = [this] { is_attended() ? signal(Signal::retry) : end_if_unattended(); }};
  if (redirect_) asker.pasted = [this](std::string_view address) { return deliver(address); };
  auto inquiry = profile_.ask(demand.message,
                              interaction::LinkSubject{.link = destination_.link,
                                                       .opener = profile_.opener(),
                                                       .origin = demand.origin,
                                                       .device_code = demand.device_code},
                              std::move(asker));
  if (!inquiry) return inquiry.error();
  inquiry_ = std::move(*inquiry);
  return {};
}

void Visit::add_id(const std::string& id) {
  if (!id.empty() && ids_.size() < 2 * limits::calls_in_flight) ids_.insert(id);
}

void Visit::renew(const std::string& id) {
  if (id != id_) {
    id_ = id;
    track();
  } else if (tracker_) {
    tracker_->renew();
  }
}

void Visit::restate(const std::string& message) {
  if (message.empty()) return;
  const bool stands_alone = message == first_message_ || first_message_.empty();
  inquiry_->restate(stands_alone ? message
                                 : safe_text(concat(message, " (Before: ", first_message_, ')')));
}

void Visit::adopt(const mcp::LinkDemand& demand) {
  is_caught_ = false;
  is_trackable_ = demand.is_trackable;
  add_id(demand.id);
  renew(demand.id);
  restate(demand.message);
}

bool Visit::has_other_device_code(const std::string& code) const {
  return !device_code_.empty() && !code.empty() && code != device_code_;
}

void Visit::add_device_code(const std::string& code) {
  if (device_code_.empty()) replace_device_code(code);
}

void Visit::replace_device_code(const std::string& code) {
  if (code.empty() || std::exchange(device_code_, code) == code) return;
  restate(concat("Enter the code ", code, '.'));
}

Result<> Visit::deliver(std::string_view pasted) {
  const auto delivered = [this](const Result<>& taken) {
    inquiry_->report({.message = taken ? "The server has the address." : taken.error().message});
    if (taken) signal(Signal::hint);
  };
  Result<Handle> delivering = redirect_->deliver(profile_.services.ports.http, pasted, delivered);
  if (!delivering) return delivering.error();
  delivering_ = std::move(*delivering);
  return {};
}

void Visit::end(interaction::Event event) {
  if (!is_live()) return;
  inquiry_->end(event);
  on_change();
}

void Visit::end_if_unattended() {
  using interaction::Event;
  if (!is_attended()) end(interaction().consented ? Event::complete : Event::withdraw);
}

void Visit::on_change() {
  const auto self = shared_from_this();
  if (!is_live()) {
    if (state() == interaction::State::completed) completed_at_ = profile_.services.next_number();
    tracker_.reset();
    delivering_.reset();
    ids_ = {};
    ended_(*this);
  }
  signal(Signal::changed);
  // After the listeners, so that the server has its yes before it is asked to track.
  if (!tracker_) track();
}

void Visit::track() {
  auto session = launcher_.session();
  if (!is_trackable_ || !session || state() != interaction::State::waiting) return;

  const auto progressed = [this](interaction::Progress progress) {
    is_tracked_ = true;
    inquiry_->report(std::move(progress));
  };
  tracker_.emplace(profile_.clock(), std::move(session), id_,
                   json::quote(concat("track-", profile_.services.next_number())),
                   mcp::Tracker::Events{.progressed = progressed,
                                        .completed = [this] { end(interaction::Event::complete); },
                                        .hinted = [this] { signal(Signal::hint); }});
}

void Visit::signal(Signal signal) {
  const auto self = shared_from_this();
  listeners_.notify(signal);
  watchers_.notify(signal);
}

}  // namespace interlude::broker
