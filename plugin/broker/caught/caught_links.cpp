#include "broker/caught/caught_links.h"

#include <algorithm>
#include <utility>

#include "broker/server/server.h"
#include "core/text/strings.h"

namespace interlude::broker {
namespace {

using interaction::LinkOrigin;

/// Links that come this close together are taken to be about one thing.
constexpr Duration same_moment = std::chrono::seconds(1);
/// Stderr and stdout are two pipes, so a line may be read just after the answer that followed it.
constexpr Duration pipe_lag{1};
/// A server that keeps a call this long is taken to be waiting for the user.
constexpr Duration time_to_answer_alone = std::chrono::seconds(3);

constexpr std::string_view user_was_asked =
    "[Interlude has asked the user to open this sign-in link, and shows it to them alone. Wait "
    "until they say that they have finished, and check what this call did before repeating it.]";

bool is_within(const Clock& clock, std::optional<Duration> since, Duration span) {
  return since && clock.now() - *since <= span;
}

mcp::LinkDemand demand_for(const mcp::SignInLink& link, LinkOrigin origin) {
  return {.url = link.url, .origin = origin, .device_code = link.device_code};
}

}  // namespace

CaughtLinks::CaughtLinks(Server& server)
    : server_(server), profile_(server.profile()), withheld_(profile_) {}

mcp::LinkCatching CaughtLinks::catching() {
  if (!profile_.entry.catches_links) return {};
  const auto links = lifetime_.witness();
  return {
      .starting = [this] { lose_all(); },
      .opened = [this, links](std::string_view url) { return !links.ended() && on_opened(url); },
      .printed =
          [this, links](std::string_view line) {
            if (!links.ended()) on_printed(line, false);
          }};
}

bool CaughtLinks::on_opened(std::string_view url) {
  Link opened{{.url = std::string(url)}, LinkOrigin::opener};
  // A code that is printed apart from any link belongs to this page.
  if (const auto both = reader_.take_line(url)) opened.link.device_code = both->device_code;
  if (is_sign_in(opened.link) && !is_in_a_request(opened.link)) withheld_.add(opened.link);

  const bool lacks_code = !is_sign_in(opened.link) && url.find("device") != url.npos;
  if (lacks_code && !put_off_ &&
      server_.link_prompts().judge(demand_for(opened.link, opened.origin))) {
    put_off(std::move(opened));
    return true;
  }
  const Result<> taken = take(std::move(opened));
  return taken || taken.error().reason != Reason::blocked;
}

void CaughtLinks::on_printed(std::string_view line, bool is_for_agents) {
  const Clock& clock = profile_.clock();
  const bool is_awaited = server_.is_awaited() || is_within(clock, answered_at_, pipe_lag);
  const bool follows_link = put_off_ || is_within(clock, opened_or_answered_at_, same_moment);
  if (!is_awaited && !follows_link && !is_for_agents) return;

  const std::optional<mcp::SignInLink> link = reader_.take_line(line);
  if (!link || is_in_a_request(*link)) return;
  withheld_.add(*link);
  if (put_off_ && put_off_->origin != LinkOrigin::log) {
    put_off_->link.device_code = link->device_code;
    static_cast<void>(take(*put_off_));
  } else if (is_within(clock, opened_or_answered_at_, same_moment)) {
    const LinkPromptPointer link_prompt =
        server_.link_prompts().newest_caught([](const LinkPrompt&) { return true; });
    if (link_prompt) link_prompt->add_device_code(link->device_code);
  } else if (is_awaited && link != last_link_) {
    put_off({*link, LinkOrigin::log});
  }
}

void CaughtLinks::put_off(Link link) {
  put_off_ = std::move(link);
  if (asking_soon_) return;
  // The user is about to be asked, which a short time limit must not forestall.
  auto holds = std::make_shared<std::vector<Handle>>();
  if (!last_link_) {
    holds->push_back(server_.supervisor().hold_start());
    for (const uint64_t number : awaiting_calls()) holds->push_back(server_.call(number)->hold());
  }
  asking_soon_ =
      profile_.clock().after(same_moment, [this, holds] { static_cast<void>(take(*put_off_)); });
}

CaughtLinks::Reading CaughtLinks::read_answer(const Call& call, const rpc::Answer& answer) {
  if (!profile_.entry.catches_links) return {};
  using enum CaughtPrompt::Ending;
  answered_at_ = profile_.clock().now();
  const Request& request = call.request();
  std::optional<mcp::RecognisedResult> found;
  if (request.method == "tools/call") {
    turned_down_.reset();
    found = recognise(request, answer);
  }
  if (!found) {
    if (!left_out_.empty()) {
      asking_about_left_out_ =
          profile_.clock().after(time_to_answer_alone, [this] { ask_about_left_out(); });
    }
    std::optional<json::OwnedText> copy = withheld_.agents_copy(answer.json);
    if (!prompts_.empty()) {
      release(call, copy ? answered_with_link : answer.has_failed() ? failed : succeeded);
    }
    return copy && !request.caller.empty() ? Reading(std::move(*copy)) : Reading();
  }

  withheld_.add(found->link);
  if (found->meaning == mcp::RecognisedResult::Meaning::refused_before_running &&
      !call.has_progressed()) {
    put_off_.reset();
    asking_soon_.reset();
    opened_or_answered_at_ = profile_.clock().now();
    release(call, answered_with_link);
    return mcp::Refusal{.demands = {{.what = demand_for(found->link, LinkOrigin::result)}},
                        .is_polled = true};
  }

  if (const auto judged =
          server_.link_prompts().judge(demand_for(found->link, LinkOrigin::result))) {
    server_.call(call.number())->note_link(judged->link.domain);
  }
  const Result<> taken = take({found->link, LinkOrigin::result});
  release(call, answered_with_link);
  if (request.caller.empty()) return {};
  const std::string sentence =
      taken ? std::string(user_was_asked)
            : concat("[Interlude has taken out a sign-in link. ", taken.error().message, ']');
  json::OwnedText copy = mcp::without_link(answer.json, found->link, sentence);
  return withheld_.agents_copy(copy).value_or(copy);
}

std::optional<mcp::RecognisedResult> CaughtLinks::recognise(const Request& request,
                                                            const rpc::Answer& answer) const {
  if (!mcp::may_ask_for_browser(answer.json)) return std::nullopt;
  const auto session = server_.supervisor().session();
  const json::Text identity = session ? json::Text(session->info()->implementation) : json::Text();
  return mcp::recognise_result({.server = json::string_member(identity, "name").value_or(""),
                                .tool = json::string_member(request.params, "name").value_or(""),
                                .arguments = request.params,
                                .answer = answer});
}

std::optional<json::OwnedText> CaughtLinks::read_notification(json::Text params,
                                                              std::string_view words) {
  if (!profile_.entry.catches_links) return std::nullopt;
  const json::Text value = json::member(params, words);
  const std::string text = json::as_string(value).value_or(json::with_sound_strings(value));
  for (const std::string_view line : split(text, '\n')) on_printed(line, true);
  return withheld_.agents_copy(params);
}

Result<> CaughtLinks::take(Link link) {
  const Handle put_off = std::move(asking_soon_);
  if (const auto logged = std::exchange(put_off_, std::nullopt);
      logged && link.link.device_code.empty()) {
    link.link.device_code = logged->link.device_code;
  }
  if (link.origin != LinkOrigin::log) opened_or_answered_at_ = profile_.clock().now();
  last_link_ = link.link;
  turned_down_.reset();

  auto destination = server_.link_prompts().judge(demand_for(link.link, link.origin));
  Result<> taken = destination ? merge_or_ask(link, std::move(*destination)) : destination.error();
  if (taken || taken.error().reason == Reason::declined) return taken;

  server_.log().add(taken.error().message);
  // Nobody has said no, and a server that only shows a page goes on without it.
  if (link.origin != LinkOrigin::result && is_sign_in(link.link)) {
    give_up(awaiting_calls(), link, taken.error());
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
  const bool is_in_a_flood = is_within(profile_.clock(), left_out_at_, same_moment);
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
  if (link_prompt->destination().url() != destination.url()) leave_out(link);
  join(link_prompt, link);
  return {};
}

void CaughtLinks::leave_out(const Link& link) {
  left_out_at_ = profile_.clock().now();
  std::vector<uint64_t> calls = awaiting_calls();
  if (link.origin != LinkOrigin::opener || !is_sign_in(link.link) ||
      left_out_.size() >= limits::rounds)
    return;
  left_out_.emplace_back(link, std::move(calls));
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
  auto destination = server_.link_prompts().judge(demand_for(link.link, link.origin));
  if (destination) static_cast<void>(ask(link, std::move(*destination)));
}

// Whether a link to the same page takes the place of the one that is shown.
bool CaughtLinks::supersedes(const Link& link, const LinkPrompt& link_prompt) const {
  const bool is_other_code = link_prompt.has_other_device_code(link.link.device_code);
  if (!link_prompt.is_caught() ||
      (link_prompt.destination().url() == link.link.url && !is_other_code)) {
    return false;
  }
  const auto prompt = std::ranges::find_if(
      prompts_, [&](const CaughtPrompt& one) { return one.link_prompt().get() == &link_prompt; });
  const bool holds_calls = prompt != prompts_.end() && !prompt->held_calls().empty();
  // Each poll of a parked call brings a fresh link, which is no news.
  if (!holds_calls && link_prompt.is_attended()) return false;
  if (link_prompt.asked_at() < last_request_) return !holds_calls || !prompt->holds_a_first_call();

  if (is_within(profile_.clock(), left_out_at_, same_moment)) return false;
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
  auto link_prompt =
      server_.link_prompts().open(std::move(destination), demand_for(link.link, link.origin));
  if (!link_prompt) return link_prompt.error();
  ++questions_since_request_;
  giving_up_start_.reset();

  CaughtPrompt& prompt = prompts_.emplace_back(
      server_, std::move(*link_prompt), [this](CaughtPrompt& ended) { on_prompt_end(ended); });
  for (const uint64_t number : awaiting_calls()) prompt.hold(*server_.call(number));
  return {};
}

void CaughtLinks::join(const LinkPromptPointer& link_prompt, const Link& link) {
  link_prompt->add_device_code(link.link.device_code);
  const auto prompt = std::ranges::find(prompts_, link_prompt, &CaughtPrompt::link_prompt);
  const bool is_for_parked_calls =
      prompt == prompts_.end() || (link_prompt->is_attended() && prompt->held_calls().empty());
  if (is_for_parked_calls) return;
  for (const uint64_t number : awaiting_calls()) prompt->hold(*server_.call(number));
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

void CaughtLinks::on_start_end(bool is_ready) {
  giving_up_start_.reset();
  if (!is_ready) return lose_all();
  for_each_prompt([](CaughtPrompt& prompt) { prompt.on_ready(); });
}

void CaughtLinks::focus_regained() {
  for (CaughtPrompt& prompt : prompts_) prompt.close_soon();
}

void CaughtLinks::lose_all() {
  put_off_.reset();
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
  return put_off_ || std::ranges::any_of(prompts_, [](const CaughtPrompt& prompt) {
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

std::vector<uint64_t> CaughtLinks::awaiting_calls() const {
  std::vector<uint64_t> numbers;
  server_.for_each_call([&](const Call& call) {
    if (call.awaits_server()) numbers.push_back(call.number());
  });
  return numbers;
}

// A server may repeat what it was asked to fetch, and those are the caller's words.
bool CaughtLinks::is_in_a_request(const mcp::SignInLink& link) const {
  return std::ranges::any_of(awaiting_calls(), [&](uint64_t number) {
    return stands_in(server_.call(number)->request().params, link);
  });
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
