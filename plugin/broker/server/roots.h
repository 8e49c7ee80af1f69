#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "config/configuration.h"
#include "core/json/json_text.h"
#include "core/path.h"
#include "link/url.h"
#include "rpc/reply.h"

namespace interlude::broker {

/// What servers are told of the folders that they may work in: the workspace's, unless a front
/// says otherwise. A server such as server-filesystem takes them in place of its own arguments.
class Roots {
 public:
  explicit Roots(const config::Configuration& configuration) : configuration_(configuration) {}

  bool are_offered() const { return are_offered_; }
  /// The result of `roots/list`.
  json::OwnedText result() const {
    if (given_) return *given_;
    std::vector<json::OwnedText> roots;
    for (const Path& folder : configuration_.sources().folders) {
      roots.push_back(json::object_of(
          {{"uri", json::quote(link::file_uri_of(folder))}, {"name", json::quote(folder.name())}}));
    }
    return json::object_of({{"roots", json::list_of(roots)}});
  }

  void answer(rpc::Reply reply) {
    constexpr size_t most_waiting = 16;
    if (!are_awaited_ || waiting_.size() == most_waiting) return reply.result(result());
    waiting_.push_back(std::move(reply));
  }

  /// Servers that start from now on are told that there is no such thing.
  void withhold() {
    are_offered_ = false;
    set(json::OwnedText(no_roots));
  }

  /// A server that asks waits until `set` is called.
  void await() {
    are_offered_ = are_awaited_ = true;
    given_.emplace(no_roots);
  }

  /// Says whether servers may know of others.
  bool set(json::OwnedText result) {
    const bool is_news = !std::exchange(are_awaited_, false) && given_ != result;
    given_ = std::move(result);
    for (rpc::Reply& reply : std::exchange(waiting_, {})) reply.result(*given_);
    return is_news;
  }

 private:
  static constexpr json::Text no_roots = R"({"roots":[]})";

  const config::Configuration& configuration_;
  bool are_offered_ = true;
  bool are_awaited_ = false;
  std::optional<json::OwnedText> given_;
  std::vector<rpc::Reply> waiting_;
};

}  // namespace interlude::broker
