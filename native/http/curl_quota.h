#pragma once

#include <map>
#include <string>

#include "core/ports/http.h"

namespace interlude::native {

/// Shares memory and descriptors among HTTP servers, so that none can take them all. It outlives
/// its handles.
class CurlQuota {
 public:
  CurlQuota(Clock& clock, size_t connections) : clock_(clock), most_connections_(connections) {}

  /// Counts a request's body until the handle is dropped. Fails as `limit`.
  Result<Handle> hold_body(const std::string& origin, size_t bytes);

  /// Runs `start` when the request may have a connection, which may be from within this call. The
  /// connection counts until the handle is dropped.
  Handle await_connection(const std::string& origin, const HttpRequest& request,
                          Callback<void()> start);

 private:
  struct Queue {
    size_t running = 0;
    /// By order of arrival.
    std::map<uint64_t, Callback<void()>> waiting;
  };

  bool has_room(const Queue& queue) const;
  void start_waiting();

  Clock& clock_;
  size_t most_connections_;
  size_t connections_ = 0;
  /// By origin, and whether the requests have a timeout. A cancellation, an answer or a token
  /// refresh has one, and must not wait behind the calls that wait for it.
  std::map<std::pair<std::string, bool>, Queue> queues_;
  uint64_t next_number_ = 0;
  Handle starting_;

  size_t bytes_ = 0;
  std::map<std::string, size_t> bytes_by_origin_;
};

}  // namespace interlude::native
