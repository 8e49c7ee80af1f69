#include "broker/prompts/link_prompt.h"

#include <utility>

#include "broker/server/server.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::broker {

LinkPrompt::LinkPrompt(Server& server, Destination destination, const mcp::LinkDemand& demand)
    : server_(server),
      destination_(std::move(destination)),
      first_message_(demand.message),
      id_(demand.id),
      is_trackable_(demand.is_trackable),
      is_caught_(demand.origin != interaction::LinkOrigin::protocol),
      asked_at_(server_.services().next_number()) {
  add_id(id_);
  if (!server.supervisor().remote()) redirect_ = LoopbackRedirect::of(destination_.link.url);
}

Result<> LinkPrompt::ask(const mcp::LinkDemand& demand) {
  interaction::Interactions::Asker asker{
      .changed = [this](const interaction::Interaction&) { on_change(); },
      .retry = [this] { has_waiters() ? signal(Signal::retry) : end_if_unwanted(); }};
  if (redirect_) asker.pasted = [this](std::string_view address) { return deliver(address); };
  auto open_question = server_.ask(demand.message,
                                   interaction::LinkSubject{.link = destination_.link,
                                                            .opener = server_.profile().opener(),
                                                            .origin = demand.origin,
                                                            .device_code = demand.device_code},
                                   std::move(asker));
  if (!open_question) return open_question.error();
  open_question_ = std::move(*open_question);
  return {};
}

void LinkPrompt::add_id(const std::string& id) {
  if (!id.empty() && ids_.size() < 2 * limits::calls_in_flight) ids_.insert(id);
}

void LinkPrompt::renew(const std::string& id) {
  if (id != id_) {
    id_ = id;
    track();
  } else if (tracker_) {
    tracker_->renew();
  }
}

void LinkPrompt::restate(const SafeText& message) {
  if (message.empty()) return;
  const bool stands_alone = message == first_message_ || first_message_.empty();
  open_question_->restate(
      stands_alone ? message : safe_text(concat(message, " (Before: ", first_message_, ')')));
}

void LinkPrompt::adopt(const mcp::LinkDemand& demand) {
  is_caught_ = false;
  is_trackable_ = demand.is_trackable;
  add_id(demand.id);
  renew(demand.id);
  restate(demand.message);
}

bool LinkPrompt::has_other_device_code(const SafeText& code) const {
  return !device_code().empty() && !code.empty() && code != device_code();
}

void LinkPrompt::replace_device_code(const SafeText& code) {
  if (code.empty() || code == device_code()) return;
  open_question_->set_device_code(code);
  restate(concat("Enter the code ", code, '.'));
}

Result<> LinkPrompt::deliver(std::string_view pasted) {
  const auto delivered = [this](const Result<>& taken) {
    open_question_->report(
        {.message = taken ? "The server has the address." : taken.error().message});
    if (taken) signal(Signal::hint);
  };
  Result<Handle> delivering = redirect_->deliver(server_.services().ports.http, pasted, delivered);
  if (!delivering) return delivering.error();
  delivering_ = std::move(*delivering);
  return {};
}

void LinkPrompt::end(interaction::Event event) {
  if (!is_live()) return;
  open_question_->end(event);
  on_change();
}

void LinkPrompt::end_if_unwanted() {
  using interaction::Event;
  if (!has_waiters()) end(interaction().consented ? Event::complete : Event::withdraw);
}

void LinkPrompt::on_change() {
  const auto self = shared_from_this();
  if (!is_live()) {
    if (state() == interaction::State::completed) completed_at_ = server_.services().next_number();
    tracker_.reset();
    delivering_.reset();
    ids_ = {};
    server_.link_prompts().take_down(*this);
  }
  signal(Signal::changed);
  // After the listeners, so that the server has its yes before it is asked to track.
  if (!tracker_) track();
}

void LinkPrompt::track() {
  auto session = server_.supervisor().session();
  if (!is_trackable_ || !session || state() != interaction::State::waiting) return;

  const auto progressed = [this](interaction::Progress progress) {
    is_tracked_ = true;
    open_question_->report(std::move(progress));
  };
  tracker_.emplace(server_.clock(), std::move(session), id_,
                   json::quote(concat("track-", server_.services().next_number())),
                   mcp::Tracker::Events{.progressed = progressed,
                                        .completed = [this] { end(interaction::Event::complete); },
                                        .hinted = [this] { signal(Signal::hint); }});
}

void LinkPrompt::signal(Signal signal) {
  const auto self = shared_from_this();
  listeners_.notify(signal);
  watchers_.notify(signal);
}

}  // namespace interlude::broker
