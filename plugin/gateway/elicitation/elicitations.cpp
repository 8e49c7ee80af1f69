#include "gateway/elicitation/elicitations.h"

namespace interlude::gateway {
namespace {

constexpr std::string_view input_key = "interlude";

bool can_carry(const Call& call, std::string_view server) {
  const std::string& method = call.method();
  return call.server() == server && call.agent().is_stateless() &&
         (method == "tools/call" || method == "prompts/get" || method == "resources/read");
}

}  // namespace

Elicitations::Elicitations(const Context& context, Calls& calls)
    : context_(context),
      calls_(calls),
      listening_(calls.on_waiting([this](Call& call) { put_again_on(call); })) {}

void Elicitations::set_agent(const Agent& agent, bool is_ready) {
  agent_ = agent;
  if (std::exchange(is_ready_, is_ready) != is_ready) put_all();
}

Handle Elicitations::ask(const std::string& server, json::OwnedText params, Done done) {
  const uint64_t key = next_key_++;
  pending_[key] = {server, std::move(params), std::move(done)};
  put_all();
  return Handle([this, key] { pending_.extract(key); });
}

void Elicitations::complete(json::Text elicitation_id) {
  if (agent_.is_stateless()) return;
  context_.peer.notify("notifications/elicitation/complete",
                       json::object_of({{"elicitationId", elicitation_id}}));
}

void Elicitations::resume(const std::string& method, const RequestParams& params,
                          const Agent& agent, rpc::Reply reply) {
  const json::OwnedText id(reply.id());
  if (!calls_.resume(method, params, agent, std::move(reply))) return;
  put_all();

  const std::string state = *json::as_string(params.request_state);
  const json::Text result = json::member(params.input_responses, input_key);
  for (auto& [key, pending] : pending_) {
    if (std::erase(pending.carriers, state) == 0) continue;
    if (!json::is_object(result)) {
      pending.newest_call = 0;
      return;
    }
    // An agent that gives up on a suspended call cannot say so, and such a call must not run.
    for (const std::string& other : pending.carriers) calls_.forget(other);
    return settle(key, result);
  }
  // The question was settled elsewhere, but the host went on showing it, and a no still counts.
  const auto action = json::string_member(result, "action");
  if (action == "decline" || action == "cancel") {
    calls_.fail(
        id, {Reason::declined, action == "decline" ? "The user declined to go on with this call."
                                                   : "The user cancelled this call."});
  }
}

void Elicitations::put_all() {
  if (pending_.empty()) return;
  next_turn_ = context_.ports.clock.after({}, [this] {
    for (auto next = pending_.begin(); is_ready_ && next != pending_.end();) {
      const uint64_t key = next->first;
      agent_.is_stateless() ? put_on_a_call(key) : put(key);
      next = pending_.upper_bound(key);
    }
  });
}

void Elicitations::put(uint64_t key) {
  Pending& pending = pending_.at(key);
  if (pending.work) return;
  pending.put_at = context_.ports.clock.now();
  pending.work = context_.peer.request("elicitation/create", pending.params,
                                       [this, key](const rpc::Answer& answer) {
                                         settle(key, answer.is_error ? json::Text() : answer.json);
                                       });
}

void Elicitations::put_on_a_call(uint64_t key) {
  const Pending& pending = pending_.at(key);
  if (pending.newest_call != 0) return;

  const auto rank = [](const Call& call) {
    return std::tuple(call.is_suspended(), !call.is_parked(), call.serial());
  };
  Call* best = nullptr;
  for (Call& call : calls_.all()) {
    if (can_carry(call, pending.server) && (!best || rank(call) < rank(*best))) best = &call;
  }
  if (!best) return settle(key, {});
  if (!best->is_suspended()) carry(key, *best);
}

// Calls that were made together share one question. A call that is made after the question went
// out shows that the agent has moved on, and would otherwise wait for a prompt that is gone.
void Elicitations::put_again_on(Call& call) {
  for (const auto& [key, pending] : pending_) {
    if (!can_carry(call, pending.server)) continue;
    if (pending.newest_call == 0) return put_all();
    if (call.serial() > pending.newest_call) return carry(key, call);
  }
}

void Elicitations::carry(uint64_t key, Call& call) {
  Pending& pending = pending_.at(key);
  pending.put_at = context_.ports.clock.now();
  pending.newest_call = calls_.newest_serial();
  const json::OwnedText request =
      json::object_of({{"method", R"("elicitation/create")"}, {"params", pending.params}});
  pending.carriers.push_back(calls_.suspend(call, json::object_of({{input_key, request}})));
}

void Elicitations::settle(uint64_t key, json::Text result) {
  const auto node = pending_.extract(key);
  node.mapped().done({result, context_.ports.clock.now() - node.mapped().put_at});
}

}  // namespace interlude::gateway
