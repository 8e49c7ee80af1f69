#include "broker/caught/caught_links.h"

#include <algorithm>
#include <utility>

#include "broker/server/server.h"
#include "core/text/strings.h"

namespace interlude::broker {
namespace {

using interaction::LinkOrigin;

/// Stderr and stdout are two pipes, so a line may be read just after the answer that followed it.
constexpr Duration pipe_lag{1};

constexpr std::string_view user_was_asked =
    "[Interlude has asked the user to open this sign-in link, and shows it to them alone. Wait "
    "until they say that they have finished, and check what this call did before repeating it.]";

}  // namespace

CaughtLinks::CaughtLinks(Server& server) : server_(server), profile_(server.profile()) {}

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
  if (is_sign_in(opened.link) && !is_in_a_request(opened.link)) withhold(opened.link);

  const bool lacks_code = !is_sign_in(opened.link) && url.find("device") != url.npos;
  if (lacks_code && !delayed_ && server_.link_prompts().judge(opened.link.url)) {
    delay(std::move(opened));
    return true;
  }
  const Result<> taken = take(std::move(opened));
  return taken || taken.error().reason != Reason::blocked;
}

void CaughtLinks::on_printed(std::string_view line, bool is_for_agents) {
  const bool is_awaited = server_.supervisor().is_greeting() ||
                          server_.any_call(&Call::is_in_flight) ||
                          is_within(answered_at_, pipe_lag);
  const bool follows_link = delayed_ || is_within(opened_or_answered_at_, same_moment);
  if (!is_awaited && !follows_link && !is_for_agents) return;

  const std::optional<mcp::SignInLink> link = reader_.take_line(line);
  if (!link || is_in_a_request(*link)) return;
  withhold(*link);
  if (delayed_ && delayed_->origin != LinkOrigin::log) {
    delayed_->link.device_code = link->device_code;
    static_cast<void>(take(*delayed_));
  } else if (is_within(opened_or_answered_at_, same_moment)) {
    const LinkPromptPointer link_prompt =
        server_.link_prompts().newest_caught([](const LinkPrompt&) { return true; });
    if (link_prompt) link_prompt->add_device_code(link->device_code);
  } else if (is_awaited && link != last_link_) {
    delay({*link, LinkOrigin::log});
  }
}

void CaughtLinks::delay(Link link) {
  delayed_ = std::move(link);
  if (asking_soon_) return;
  // The user is about to be asked, which a short time limit must not forestall.
  auto holds = std::make_shared<std::vector<Handle>>();
  if (!last_link_) {
    holds->push_back(server_.supervisor().hold_start());
    for (const uint64_t number : server_.calls_that(&Call::awaits_server))
      holds->push_back(server_.call(number)->hold());
  }
  asking_soon_ =
      profile_.clock().after(same_moment, [this, holds] { static_cast<void>(take(*delayed_)); });
}

CaughtLinks::Reading CaughtLinks::read_answer(Call& call, const rpc::Answer& answer) {
  if (!profile_.entry.catches_links) return {};
  using enum CaughtPrompt::Ending;
  answered_at_ = profile_.clock().now();
  const Request& request = call.request();
  const bool is_for_agent = !request.caller.empty();
  std::optional<mcp::LinkInResult> found;
  if (request.method == "tools/call") {
    turned_down_.reset();
    found = recognise(request, answer);
  }
  if (!found) {
    if (!left_out_.empty()) {
      asking_about_left_out_ =
          profile_.clock().after(time_to_answer_alone, [this] { ask_about_left_out(); });
    }
    std::optional<json::OwnedText> copy = agents_copy(answer.json);
    if (!prompts_.empty()) {
      release(call, copy ? answered_with_link : answer.has_failed() ? failed : succeeded);
    }
    return copy && is_for_agent ? Reading(std::move(*copy)) : Reading();
  }

  withhold(found->link);
  if (found->meaning == mcp::LinkInResult::Meaning::refused_before_running &&
      !call.has_progressed()) {
    delayed_.reset();
    asking_soon_.reset();
    opened_or_answered_at_ = profile_.clock().now();
    release(call, answered_with_link);
    return mcp::Refusal{.demands = {{.what = Link{found->link, LinkOrigin::result}.demand()}},
                        .style = mcp::Refusal::Style::polled};
  }

  if (const auto judged = server_.link_prompts().judge(found->link.url))
    call.note_link(judged->link.domain);
  // The link may replace one that other calls wait for, whose callers may then cancel this one.
  const auto links = lifetime_.witness();
  const uint64_t number = call.number();
  const Result<> taken = take({found->link, LinkOrigin::result});
  if (links.ended() || !server_.call(number)) return {};
  release(call, answered_with_link);
  if (!is_for_agent) return {};
  const std::string sentence =
      taken ? std::string(user_was_asked)
            : concat("[Interlude has taken out a sign-in link. ", taken.error().message, ']');
  json::OwnedText copy = mcp::without_link(answer.json, found->link, sentence);
  return agents_copy(copy).value_or(copy);
}

std::optional<mcp::LinkInResult> CaughtLinks::recognise(const Request& request,
                                                        const rpc::Answer& answer) const {
  if (!mcp::may_ask_for_browser(answer.json)) return std::nullopt;
  const auto session = server_.supervisor().session();
  const json::Text identity = session ? json::Text(session->info().implementation) : json::Text();
  return mcp::find_link_in_result({.server = json::string_member(identity, "name").value_or(""),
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
  return agents_copy(params);
}

// A server may repeat what it was asked to fetch, and those are the caller's words.
bool CaughtLinks::is_in_a_request(const mcp::SignInLink& link) const {
  return std::ranges::any_of(server_.calls_that(&Call::awaits_server), [&](uint64_t number) {
    return stands_in(server_.call(number)->request().params, link);
  });
}

void CaughtLinks::withhold(const mcp::SignInLink& link) {
  constexpr size_t most_links = 16;
  std::erase_if(withheld_, [&](const Withheld& one) { return one.link == link; });
  if (withheld_.size() == most_links) withheld_.pop_front();
  // As long as a question can last: the time to answer, and the time to finish in the browser.
  withheld_.push_back({link, profile_.clock().now() + 2 * profile_.settings().wait_time});
}

// Nothing if `text` holds no withheld link, and so can pass as it is.
std::optional<json::OwnedText> CaughtLinks::agents_copy(json::Text text) {
  while (!withheld_.empty() && withheld_.front().until < profile_.clock().now())
    withheld_.pop_front();

  std::optional<json::OwnedText> copy;
  for (const Withheld& one : withheld_) {
    if (!stands_in(copy ? *copy : text, one.link)) continue;
    copy = mcp::without_link(copy ? *copy : text, one.link,
                             "[a sign-in link, which Interlude shows to the user alone]");
  }
  return copy;
}

}  // namespace interlude::broker
