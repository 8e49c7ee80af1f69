#include "broker/server/roots.h"

#include <utility>

#include "core/path.h"
#include "link/url.h"

namespace interlude::broker {

constexpr json::Text no_roots = R"({"roots":[]})";

json::OwnedText Roots::result() const {
  if (given_) return *given_;
  std::vector<json::OwnedText> roots;
  for (const Path& folder : configuration_.sources().folders) {
    roots.push_back(json::object_of(
        {{"uri", json::quote(link::file_uri_of(folder))}, {"name", json::quote(folder.name())}}));
  }
  return json::object_of({{"roots", json::list_of(roots)}});
}

void Roots::answer(rpc::Reply reply) {
  constexpr size_t most_waiting = 16;
  if (!are_awaited_ || waiting_.size() == most_waiting) return reply.result(result());
  waiting_.push_back(std::move(reply));
}

void Roots::withhold() {
  are_offered_ = false;
  set(json::OwnedText(no_roots));
}

void Roots::await() {
  are_offered_ = are_awaited_ = true;
  given_.emplace(no_roots);
}

bool Roots::set(json::OwnedText result) {
  const bool is_news = !std::exchange(are_awaited_, false) && given_ != result;
  given_ = std::move(result);
  for (rpc::Reply& reply : std::exchange(waiting_, {})) reply.result(*given_);
  return is_news;
}

}  // namespace interlude::broker
