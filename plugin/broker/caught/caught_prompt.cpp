#include "broker/caught/caught_prompt.h"

#include <utility>

#include "broker/server/server.h"
#include "link/address.h"

namespace interlude::broker {
namespace {

/// For a server that has its redirect to fetch and store its tokens, before it may be stopped.
constexpr Duration time_to_store_tokens = std::chrono::seconds(3);

}  // namespace

CaughtPrompt::CaughtPrompt(Server& server, LinkPromptPointer link_prompt)
    : server_(server),
      link_prompt_(std::move(link_prompt)),
      watching_(link_prompt_->watch([this](LinkPrompt::Signal signal) { on_signal(signal); })),
      holding_start_(server.supervisor().hold_start()),
      holding_other_processes_(server.profile().hold_other_calls()),
      came_during_start_(server.supervisor().is_greeting()) {}

std::vector<uint64_t> CaughtPrompt::held_calls() const {
  std::vector<uint64_t> numbers;
  numbers.reserve(held_.size());
  for (const auto& [number, hold] : held_) numbers.push_back(number);
  return numbers;
}

bool CaughtPrompt::holds_a_first_call() const {
  return !held_.empty() && held_.begin()->first < link_prompt_->asked_at();
}

bool CaughtPrompt::needs_server() const {
  if (server_.supervisor().remote()) return false;
  return link_prompt_->redirect() || !link_prompt_->device_code().empty() ||
         link::network_of_host(link_prompt_->destination().link.url.host) ==
             link::Network::loopback;
}

void CaughtPrompt::consider(Call& call) {
  const bool needs_sign_in =
      call.request().method == "tools/call" && !has_answered_a_tool_ && is_sign_in(link());
  if (needs_sign_in || holding_start_ || (!held_.empty() && is_sign_in(link()))) hold(call);
}

void CaughtPrompt::hold(Call& call) {
  if (held_.contains(call.number())) return;
  held_.emplace(call.number(), call.hold());
  if (!waiting_) waiting_ = link_prompt_->wait_on([](LinkPrompt::Signal) {});
  link_prompt_->join(call.caller());
}

void CaughtPrompt::release(const Call& call, Ending ending) {
  if (held_.erase(call.number()) == 0 || !held_.empty()) return;
  waiting_.reset();
  has_answered_a_tool_ |= call.request().method == "tools/call" && ending != Ending::abandoned;
  if (!link_prompt_->interaction().consented) return;

  // A server that fails the call, and listens on, has only grown tired of waiting.
  const bool is_over =
      ending == Ending::succeeded || (ending == Ending::failed && !is_redirect_port_taken());
  if (is_over) link_prompt_->end_if_unwanted();
}

void CaughtPrompt::on_ready() {
  if (!std::exchange(holding_start_, {})) return;
  if (link_prompt_->interaction().consented) return link_prompt_->end(interaction::Event::complete);
  if (is_sign_in(link())) return;
  // The server did not wait for this page, so its calls do not either.
  held_.clear();
  waiting_.reset();
}

// After a minute, since they may have come to read the code.
void CaughtPrompt::close_soon() {
  if (link_prompt_->state() == interaction::State::waiting) close_after(std::chrono::minutes(1));
}

void CaughtPrompt::close_after(Duration delay) {
  closing_ = server_.clock().after(delay, [this] { link_prompt_->end_if_unwanted(); });
}

void CaughtPrompt::on_signal(LinkPrompt::Signal signal) {
  if (!link_prompt_->is_live()) return server_.caught_links().on_prompt_end(*this);
  // The pasted address has been delivered.
  if (signal == LinkPrompt::Signal::hint) close_after(time_to_store_tokens);
  if (link_prompt_->interaction().consented && !next_look_) watch_redirect_port();
}

// Most servers stop listening once the redirect has come, and that is the only sign of it.
void CaughtPrompt::watch_redirect_port() {
  if (!link_prompt_->redirect()) return;
  const bool is_listening = is_redirect_port_taken();
  next_look_ = server_.clock().after(std::chrono::seconds(1), [this] {
    if (was_listening_) watch_redirect_port();
  });
  if (std::exchange(was_listening_, is_listening) && !is_listening) {
    close_after(time_to_store_tokens);
  }
}

// By trying to listen there: a connection would use up a listener that takes a single request.
bool CaughtPrompt::is_redirect_port_taken() const {
  const auto& redirect = link_prompt_->redirect();
  return redirect &&
         !server_.services().ports.pages.serve(
             redirect->port(), [](const PageRequest&) { return PageResponse{.status = 404}; });
}

}  // namespace interlude::broker
