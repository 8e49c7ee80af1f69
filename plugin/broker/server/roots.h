#pragma once

#include <optional>
#include <vector>

#include "config/configuration.h"
#include "core/json/json_text.h"
#include "rpc/reply.h"

namespace interlude::broker {

/// What servers are told of the folders that they may work in: the workspace's, unless a front
/// says otherwise. A server such as server-filesystem takes them in place of its own arguments.
class Roots {
 public:
  explicit Roots(const config::Configuration& configuration) : configuration_(configuration) {}

  bool are_offered() const { return are_offered_; }
  /// The result of `roots/list`.
  json::OwnedText result() const;
  void answer(rpc::Reply reply);

  /// Servers that start from now on are told that there is no such thing.
  void withhold();
  /// A server that asks waits until `set` is called.
  void await();
  /// Says whether servers may know of others.
  bool set(json::OwnedText result);

 private:
  const config::Configuration& configuration_;
  bool are_offered_ = true;
  bool are_awaited_ = false;
  std::optional<json::OwnedText> given_;
  std::vector<rpc::Reply> waiting_;
};

}  // namespace interlude::broker
