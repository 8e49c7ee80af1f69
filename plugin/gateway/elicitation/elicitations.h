#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gateway/calls/call.h"

namespace interlude::gateway {

/// Carries `elicitation/create` to an agent's host, in the way of the agent's revision: as a
/// request of ours after a handshake, or else inside the answer to one of its calls.
class Elicitations {
 public:
  struct Response {
    /// Empty if the host answered with an error, or no call could carry the question.
    json::Text result;
    /// How long the host had the question.
    Duration took{};
  };
  using Done = Callback<void(const Response&)>;

  Elicitations(const Context& context, Calls& calls);

  /// The agent as it last described itself.
  const Agent& agent() const { return agent_; }
  /// Questions are held back until the agent `is_ready`, which is when its handshake is over.
  void set_agent(const Agent& agent, bool is_ready);

  /// `done` never runs from within this call. Dropping the handle takes the question back.
  Handle ask(const std::string& server, json::OwnedText params, Done done);
  /// Tells the host that the page of a URL elicitation is finished with.
  void complete(json::Text elicitation_id);

  /// Takes a stateless agent's retry, with the answer that it brings.
  void resume(const std::string& method, const RequestParams& params, const Agent& agent,
              rpc::Reply reply);

 private:
  struct Pending {
    std::string server;
    json::OwnedText params;
    Done done;
    Duration put_at{};
    Handle work;
    /// The states of the suspended calls that carry it.
    std::vector<std::string> carriers;
    /// The newest call at the time when it was last put; zero if it is yet to be put.
    uint64_t newest_call = 0;
  };

  void put_all();
  void put(uint64_t key);
  void put_on_a_call(uint64_t key);
  void put_again_on(Call& call);
  void carry(uint64_t key, Call& call);
  void settle(uint64_t key, json::Text result);

  const Context& context_;
  Calls& calls_;
  Agent agent_;
  bool is_ready_ = false;
  /// At most one for each server.
  std::map<uint64_t, Pending> pending_;
  uint64_t next_key_ = 1;
  Handle next_turn_;
  Handle listening_;
};

}  // namespace interlude::gateway
