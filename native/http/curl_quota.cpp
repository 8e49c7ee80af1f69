#include "native/http/curl_quota.h"

#include <algorithm>

#include "core/limits.h"

namespace interlude::native {
namespace {

constexpr size_t most_bytes_to_one_server = 256 * limits::mebibyte;
constexpr size_t most_bytes_to_all_servers = 512 * limits::mebibyte;
/// These are bounded by their number, and may be what ends the large ones.
constexpr size_t largest_uncounted_body = 4 * limits::kibibyte;
/// A server's stream, and a few calls.
constexpr size_t fewest_connections = 4;

Error too_many_bytes(size_t limit, const SafeText& servers) {
  return {Reason::limit,
          concat("the requests under way to ", servers, " would pass the limit of ",
                 limit / limits::mebibyte, " MiB; wait for some to end, and call it again")};
}

}  // namespace

Result<Handle> CurlQuota::hold_body(const std::string& origin, size_t bytes) {
  if (bytes <= largest_uncounted_body) return Handle();
  const auto held = bytes_by_origin_.find(origin);
  if (bytes + (held == bytes_by_origin_.end() ? 0 : held->second) > most_bytes_to_one_server) {
    return too_many_bytes(most_bytes_to_one_server, "it");
  }
  if (bytes + bytes_ > most_bytes_to_all_servers) {
    return too_many_bytes(most_bytes_to_all_servers, "all HTTP servers");
  }
  bytes_ += bytes;
  bytes_by_origin_[origin] += bytes;
  return Handle([this, origin, bytes] {
    bytes_ -= bytes;
    bytes_by_origin_[origin] -= bytes;
    if (bytes_by_origin_[origin] == 0) bytes_by_origin_.erase(origin);
  });
}

Handle CurlQuota::await_connection(const std::string& origin, const HttpRequest& request,
                                   Callback<void()> start) {
  const auto queue = queues_.try_emplace({origin, request.timeout != Duration::zero()}).first;
  const uint64_t number = next_number_++;
  if (queue->second.waiting.empty() && has_room(queue->second)) {
    ++queue->second.running;
    ++connections_;
    start();
  } else {
    queue->second.waiting.emplace(number, std::move(start));
  }

  return Handle([this, queue, number] {
    if (queue->second.waiting.erase(number) == 0) {
      --queue->second.running;
      --connections_;
    }
    if (queue->second.running == 0 && queue->second.waiting.empty()) queues_.erase(queue);
    const auto is_waiting = [](const auto& one) { return !one.second.waiting.empty(); };
    if (!starting_ && std::ranges::any_of(queues_, is_waiting)) {
      starting_ = clock_.after({}, [this] { start_waiting(); });
    }
  });
}

// Each queue leaves as many free as it has taken, so the next server always finds some.
bool CurlQuota::has_room(const Queue& queue) const {
  return queue.running < fewest_connections || queue.running + connections_ < most_connections_;
}

void CurlQuota::start_waiting() {
  starting_.reset();
  for (auto& [key, queue] : queues_) {
    while (!queue.waiting.empty() && has_room(queue)) {
      ++queue.running;
      ++connections_;
      queue.waiting.extract(queue.waiting.begin()).mapped()();
    }
  }
}

}  // namespace interlude::native
