#include "gateway/calls/call.h"

#include <algorithm>

#include "core/text/encoding.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "gateway/agent/answers.h"

namespace interlude::gateway {
namespace {

/// A state ends in random digits, so it can stand among the ids in one table.
constexpr std::string_view state_prefix = "interlude-";

Error still_asking(const interaction::Interactions& interactions, const std::string& server) {
  // After a yes, the server may take up an attempt at any moment and not say so.
  const bool may_have_begun = std::ranges::any_of(interactions.live(), [&](const auto* live) {
    return live->question.server == server && live->consented;
  });
  return {
      Reason::timeout,
      concat("The user is being asked to approve a request from ", quoted_name(server),
             ". This call was given up, and will not be sent later. Tell the user, and call "
             "again once they have finished.",
             may_have_begun ? " If they already had, check first whether it took effect." : "")};
}

// What a prompt says of it: who calls, from where, and what.
SafeText describe_caller(const Agent& agent, const SafeText& folder,
                         const std::optional<std::string>& subject) {
  return concat(agent.name, " (in ", folder, subject ? ", calling " + quoted_name(*subject) : "",
                ')');
}

}  // namespace

Call::Call(Calls& calls, std::string method, const RequestParams& params, Agent agent,
           rpc::Reply reply)
    : calls_(calls),
      context_(calls.context_),
      serial_(calls.next_serial_++),
      key_(reply.id()),
      method_(std::move(method)),
      subject_(params.subject()),
      agent_(std::move(agent)),
      caller_(describe_caller(agent_, context_.folder, subject_)) {
  attach(params, std::move(reply));
}

Call::~Call() {
  reply_.abandon();
}

void Call::attach(const RequestParams& params, rpc::Reply reply) {
  reply_ = std::move(reply);
  log_level_ = mcp::LogLevel::named(params.log_level);
  progress_.emplace(context_, params.progress_token);
  is_overdue_ = false;
  suspension_.release();
  deadline_.reset();
  if (!context_.answer_within) return;
  deadline_ = context_.ports.clock.after(*context_.answer_within, [this] {
    is_overdue_ = true;
    give_up_if_overdue();
  });
}

void Call::set_parked_at(const std::string& server, bool parked) {
  server_ = server;
  if (parked != is_parked_) set_parked(parked);
}

void Call::forward(const std::string& server, json::OwnedText params,
                   Callback<void(const Result<rpc::Answer>&)> answered) {
  set_parked_at(server, false);
  broker::Observer observer{.done = std::move(answered),
                            .parked = [this](bool parked) { set_parked(parked); },
                            .suspension = &suspension_,
                            .given_up = &given_up_};
  observer.unasked = [this](const Error& remedy, bool is_alone) {
    remedy_ = remedy;
    is_remedy_its_own_ = is_remedy_its_own_ || is_alone;
  };
  if (!observer.done) observer.done = [this](const Result<rpc::Answer>& outcome) { end(outcome); };
  if (!progress_ || progress_->is_wanted()) {
    observer.progress = [this](json::Text report) {
      if (progress_) progress_->relay(report);
    };
  }
  work_ =
      context_.broker.request({server, method_, std::move(params), caller_}, std::move(observer));
}

void Call::end(const Result<rpc::Answer>& outcome) {
  if (is_suspended()) {
    is_parked_ = false;
    end_late_ = [this, outcome, text = json::OwnedText(outcome ? outcome->json : "")] {
      outcome ? end(rpc::Answer{outcome->is_error, text}) : end(outcome);
    };
    return;
  }

  if (!outcome) given_up_ = outcome.error().reason;
  const auto self = calls_.table_.take(key_);
  if (!outcome) return send_failure(reply_, agent_, method_, outcome.error());
  const bool is_advised = needs_remedy(*outcome);
  const json::OwnedText advised = is_advised ? with_remedy(*outcome, *remedy_) : "";
  const rpc::Answer answer = is_advised ? rpc::Answer{.json = advised} : *outcome;
  const auto changed =
      is_for_an_older_agent() ? tool_result_for_handshake(answer.json) : std::nullopt;
  send_answer(reply_, agent_, method_, {answer.is_error, changed ? *changed : answer.json});
}

// The server was only told no, so its answer cannot say what the user can do.
bool Call::needs_remedy(const rpc::Answer& answer) const {
  return remedy_ && method_ == "tools/call" && (is_remedy_its_own_ || answer.has_failed());
}

// Asked first, so that a large result which cannot need a change is not scanned.
bool Call::is_for_an_older_agent() const {
  if (method_ != "tools/call" || agent_.is_stateless() || server_.empty()) return false;
  const auto* const info = context_.broker.info_of(server_);
  return info && info->is_stateless();
}

void Call::set_parked(bool parked) {
  is_parked_ = parked;
  if (is_suspended()) return;
  progress_->set_waiting(parked);
  if (!parked) return;
  // The broker does not let a call end from here.
  if (is_overdue_) deadline_ = context_.ports.clock.after({}, [this] { give_up_if_overdue(); });
  calls_.waiting_.notify(*this);
}

// A call that the server is working on is left to finish: giving it up would hide its outcome.
void Call::give_up_if_overdue() {
  if (is_parked_) end(still_asking(context_.broker.interactions(), server_));
}

Call* Calls::open(const std::string& method, const RequestParams& params, const Agent& agent,
                  rpc::Reply reply) {
  if (!table_.admits(reply)) return nullptr;
  if (table_.size() >= limits::calls_in_flight) {
    send_failure(reply, agent, method, broker::too_many_calls());
    return nullptr;
  }
  auto call = std::make_unique<Call>(*this, method, params, agent, std::move(reply));
  const json::Text key = call->key_;
  return table_.add(key, std::move(call)).get();
}

void Calls::fail(json::Text id, const Error& error) {
  if (const auto* call = table_.find(id)) (*call)->end(error);
}

std::string Calls::suspend(Call& call, json::Text input_requests) {
  constexpr size_t state_bytes = 16;
  std::string state = concat(state_prefix, hex(context_.ports.host.random_bytes(state_bytes)));
  call.reply_.result(json::object_of({{"resultType", R"("input_required")"},
                                      {"inputRequests", input_requests},
                                      {"requestState", json::quote(state)}}));
  move(call, json::quote(state));
  call.suspension_.apply();
  call.progress_.reset();
  call.deadline_ = context_.ports.clock.after(context_.broker.configuration().settings().wait_time,
                                              [this, state] { forget(state); });
  return state;
}

bool Calls::is_retry(const RequestParams& params) {
  const auto state = json::as_string(params.request_state);
  return state && state->starts_with(state_prefix);
}

bool Calls::resume(const std::string& method, const RequestParams& params, const Agent& agent,
                   rpc::Reply reply) {
  if (!table_.admits(reply)) return false;
  const auto* const found = table_.find(params.request_state);
  if (!found || !(*found)->is_suspended() || (*found)->method_ != method ||
      (*found)->subject_ != params.subject()) {
    send_failure(reply, agent, method,
                 {Reason::withdrawn,
                  "The call that this retry belongs to is no longer waiting. Make the call anew."});
    return false;
  }

  Call& call = **found;
  move(call, reply.id());
  call.attach(params, std::move(reply));
  if (call.end_late_) {
    call.end_late_();
  } else {
    call.progress_->set_waiting(call.is_parked_);
  }
  return true;
}

void Calls::move(Call& call, json::Text key) {
  auto node = table_.take(call.key_);
  call.key_ = key;
  table_.add(key, std::move(node.mapped()));
}

}  // namespace interlude::gateway
