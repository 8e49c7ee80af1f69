// Which caught links become a question, which join one, and what its end means for the calls.
#include <algorithm>
#include <utility>

#include "broker/server/server.h"

namespace interlude::broker {

using interaction::LinkOrigin;

Result<> CaughtLinks::take(Link link) {
  const Handle holds = std::move(asking_soon_);
  if (const auto logged = std::exchange(delayed_, std::nullopt);
      logged && link.link.device_code.empty()) {
    link.link.device_code = logged->link.device_code;
  }
  if (link.origin != LinkOrigin::log) opened_or_answered_at_ = profile_.clock().now();
  last_link_ = link.link;
  turned_down_.reset();

  auto destination = server_.link_prompts().judge(link.link.url);
  Result<> taken = destination ? merge_or_ask(link, std::move(*destination)) : destination.error();
  if (taken || taken.error().reason == Reason::declined) return taken;

  server_.log().add(taken.error().message);
  // Nobody has said no, and a server that only shows a page goes on without it.
  if (link.origin != LinkOrigin::result && is_sign_in(link.link)) {
    give_up(server_.calls_that(&Call::awaits_server), link, taken.error());
  }
  return taken;
}

Result<> CaughtLinks::merge_or_ask(const Link& link, Destination destination) {
  LinkPrompts& link_prompts = server_.link_prompts();
  if (link_prompts.declined_at() > last_request_) {
    return Error{Reason::declined,
                 "The user declined or put off opening it. A new call will ask again."};
  }

  LinkPromptPointer link_prompt = link_prompts.showing(destination.url());
  if (!link_prompt) {
    link_prompt = link_prompts.newest_caught(
        [&](const LinkPrompt& one) { return one.destination().page == destination.page; });
  }
  if (link_prompt && supersedes(link, *link_prompt)) {
    const bool is_done = link_prompt->interaction().consented;
    link_prompt->end(is_done ? interaction::Event::complete : interaction::Event::withdraw);
    return ask(link, std::move(destination));
  }

  // However many tabs a server opens for one request, they make one prompt.
  const bool is_in_a_flood = is_within(left_out_at_, same_moment);
  if (!link_prompt) {
    link_prompt = link_prompts.newest_caught([&](const LinkPrompt& one) {
      return one.asked_at() > last_request_ && (!one.interaction().consented || is_in_a_flood);
    });
  }
  const bool is_other_code = link_prompt && link_prompt->asked_at() < last_request_ &&
                             link_prompt->has_other_device_code(link.link.device_code);
  if (!link_prompt || is_other_code) return ask(link, std::move(destination));

  if (link_prompt->destination().page != destination.page && !is_in_a_flood) {
    server_.log().add("Interlude left out a link, as the server had just brought another.");
  }
  if (link_prompt->url() != destination.url()) leave_out(link);
  join(link_prompt, link);
  return {};
}

void CaughtLinks::leave_out(const Link& link) {
  left_out_at_ = profile_.clock().now();
  const bool may_be_needed = link.origin == LinkOrigin::opener && is_sign_in(link.link);
  if (!may_be_needed || left_out_.size() >= limits::rounds) return;
  left_out_.emplace_back(link, server_.calls_that(&Call::awaits_server));
}

// One sign-in mostly serves every call. One that is still kept waiting needs the link that it
// brought.
void CaughtLinks::ask_about_left_out() {
  const auto still_waits = [this](uint64_t number) {
    const Call* const call = server_.call(number);
    return call && call->is_in_flight() && !call->has_progressed();
  };
  std::erase_if(left_out_,
                [&](const auto& one) { return std::ranges::none_of(one.second, still_waits); });
  const auto is_unanswered = [](const CaughtPrompt& prompt) {
    return !prompt.link_prompt()->interaction().consented;
  };
  if (left_out_.empty() || std::ranges::any_of(prompts_, is_unanswered)) return;

  const Link link = std::move(left_out_.front().first);
  left_out_.pop_front();
  auto destination = server_.link_prompts().judge(link.link.url);
  if (destination) static_cast<void>(ask(link, std::move(*destination)));
}

// Whether a link to the same page takes the place of the one that is shown.
bool CaughtLinks::supersedes(const Link& link, const LinkPrompt& link_prompt) const {
  const bool is_other_code = link_prompt.has_other_device_code(link.link.device_code);
  if (!link_prompt.is_caught() || (link_prompt.url() == link.link.url && !is_other_code)) {
    return false;
  }
  const auto prompt = std::ranges::find_if(
      prompts_, [&](const CaughtPrompt& one) { return one.link_prompt().get() == &link_prompt; });
  const bool holds_calls = prompt != prompts_.end() && !prompt->held_calls().empty();
  // Each poll of a parked call brings a fresh link, which is no news.
  if (!holds_calls && link_prompt.has_waiters()) return false;
  if (link_prompt.asked_at() < last_request_) return !holds_calls || !prompt->holds_a_first_call();

  if (is_within(left_out_at_, same_moment)) return false;
  if (is_other_code) return true;
  // A logged link may have had parts blanked. After a yes, another link is the next step.
  return link.origin != LinkOrigin::log &&
         (link_prompt.interaction().link()->origin == LinkOrigin::log ||
          link_prompt.interaction().consented);
}

Result<> CaughtLinks::ask(const Link& link, Destination destination) {
  if (questions_since_request_ >= limits::rounds) {
    return Error{Reason::too_many_rounds,
                 concat(profile_.subject(), " still brings new links after ", limits::rounds,
                        " rounds of asking you. Check your account with it, and its log.")};
  }
  auto link_prompt = server_.link_prompts().open(std::move(destination), link.demand());
  if (!link_prompt) return link_prompt.error();
  ++questions_since_request_;
  giving_up_start_.reset();

  CaughtPrompt& prompt = prompts_.emplace_back(server_, std::move(*link_prompt));
  for (const uint64_t number : server_.calls_that(&Call::awaits_server))
    prompt.hold(*server_.call(number));
  return {};
}

void CaughtLinks::join(const LinkPromptPointer& link_prompt, const Link& link) {
  link_prompt->add_device_code(link.link.device_code);
  const auto prompt = std::ranges::find(prompts_, link_prompt, &CaughtPrompt::link_prompt);
  const bool is_for_parked_calls =
      prompt == prompts_.end() || (link_prompt->has_waiters() && prompt->held_calls().empty());
  if (is_for_parked_calls) return;
  for (const uint64_t number : server_.calls_that(&Call::awaits_server))
    prompt->hold(*server_.call(number));
}

void CaughtLinks::on_prompt_end(CaughtPrompt& prompt) {
  using interaction::State;
  const LinkPromptPointer link_prompt = prompt.link_prompt();
  const std::vector<uint64_t> calls = prompt.held_calls();
  const Link link{prompt.link(), link_prompt->interaction().link()->origin};
  const bool is_for_one_call = prompt.is_for_one_call();
  prompts_.remove_if([&](const CaughtPrompt& one) { return &one == &prompt; });

  const interaction::Interaction& ended = link_prompt->interaction();
  if (ended.state == State::completed || ended.state == State::withdrawn) return;
  left_out_.clear();
  const bool was_lost = ended.state == State::unavailable && ended.problem.empty();
  // Of several calls, any may be busy with something else, unless the server lacks a sign-in.
  const bool is_wanted =
      is_sign_in(link.link) || (is_for_one_call && ended.state != State::unavailable);
  if (!was_lost && is_wanted) give_up(calls, link, ending_error(ended));
}

void CaughtLinks::give_up(const std::vector<uint64_t>& calls, const Link& link, const Error& why) {
  if (calls.empty()) return;
  if (why.reason == Reason::unavailable) server_.tell_unasked(why);
  if (is_sign_in(link.link) &&
      (why.reason == Reason::declined || why.reason == Reason::unavailable)) {
    turned_down_ = link;
    turned_down_at_ = profile_.services.next_number();
  }
  if (server_.supervisor().is_greeting()) {
    giving_up_start_ = profile_.clock().after(
        time_to_answer_alone, [this, why] { server_.supervisor().abandon_start(why); });
    return;
  }
  for (const uint64_t number : calls) {
    if (Call* const call = server_.call(number)) call->end_unless_answered(why);
  }
}

void CaughtLinks::on_awaiting(Call& call) {
  if (!server_.supervisor().is_greeting()) note_request();
  for (CaughtPrompt& prompt : prompts_) prompt.consider(call);

  // A server that still waits for its first sign-in does not open the link a second time.
  if (!turned_down_ || call.number() < turned_down_at_ || call.request().method != "tools/call")
    return;
  asking_again_ = profile_.clock().after(time_to_answer_alone, [this, number = call.number()] {
    if (turned_down_ && server_.call(number)) static_cast<void>(take(*turned_down_));
  });
}

void CaughtLinks::release(const Call& call, CaughtPrompt::Ending ending) {
  if (!prompts_.empty()) for_each_prompt([&](CaughtPrompt& one) { one.release(call, ending); });
}

void CaughtLinks::on_ready() {
  giving_up_start_.reset();
  for_each_prompt([](CaughtPrompt& prompt) { prompt.on_ready(); });
}

void CaughtLinks::focus_regained() {
  for (CaughtPrompt& prompt : prompts_) prompt.close_soon();
}

void CaughtLinks::lose_all() {
  delayed_.reset();
  asking_soon_.reset();
  turned_down_.reset();
  giving_up_start_.reset();
  left_out_.clear();
  reader_ = {};
  opened_or_answered_at_.reset();
  note_request();
  for_each_prompt([](CaughtPrompt& prompt) {
    // A copy, since its end destroys `prompt`.
    LinkPromptPointer(prompt.link_prompt())->end(interaction::Event::lose);
  });
}

bool CaughtLinks::is_unfinished() const {
  return delayed_ || std::ranges::any_of(prompts_, [](const CaughtPrompt& prompt) {
           return prompt.link_prompt()->state() != interaction::State::waiting ||
                  prompt.needs_server();
         });
}

void CaughtLinks::note_request() {
  last_request_ = profile_.services.next_number();
  questions_since_request_ = 0;
  last_link_.reset();
  left_out_at_.reset();
}

// `action` may end the prompt that it is given, and through that others.
void CaughtLinks::for_each_prompt(const Callback<void(CaughtPrompt&)>& action) {
  std::vector<LinkPromptPointer> link_prompts;
  link_prompts.reserve(prompts_.size());
  for (const CaughtPrompt& prompt : prompts_) link_prompts.push_back(prompt.link_prompt());
  for (const LinkPromptPointer& one : link_prompts) {
    const auto prompt = std::ranges::find(prompts_, one, &CaughtPrompt::link_prompt);
    if (prompt != prompts_.end()) action(*prompt);
  }
}

}  // namespace interlude::broker
