#pragma once

#include <string>
#include <unordered_map>
#include <utility>

#include "rpc/reply.h"

namespace interlude::rpc {

/// A client's requests that have yet to be answered, by id, each with what a front keeps for it.
template <typename Entry>
class OpenRequests {
 public:
  /// False if a request with that id is open. `reply` has then been told so.
  bool admits(Reply& reply) const {
    if (!entries_.contains(id_key(reply.id()))) return true;
    reply.error(code::invalid_request,
                "A request with this id is still open. Give each request its own id.");
    return false;
  }

  Entry& add(json::Text id, Entry entry) {
    return entries_.try_emplace(id_key(id), std::move(entry)).first->second;
  }
  /// Null if it has ended.
  Entry* find(json::Text id) {
    const auto found = entries_.find(id_key(id));
    return found == entries_.end() ? nullptr : &found->second;
  }
  /// Empty if it has ended. The entry lasts as long as the node, so its end may use the table.
  auto take(json::Text id) { return entries_.extract(id_key(id)); }

  bool empty() const { return entries_.empty(); }
  size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

 private:
  std::unordered_map<std::string, Entry> entries_;
};

}  // namespace interlude::rpc
