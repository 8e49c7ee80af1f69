#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "core/handle.h"
#include "rpc/reply.h"

namespace interlude::editor {

/// The editor's requests that are open, so that each can be cancelled and each ends once.
class OpenRequests {
 public:
  /// Answers the request and drops its work.
  using Finish = Callback<void(const Result<rpc::Answer>&)>;
  /// Turns an error into the result that is sent instead. Optional.
  using Wrap = json::OwnedText (*)(const rpc::Answer& error);

  /// `start` begins the work, and may finish it at once.
  void open(rpc::Reply reply, const Callback<Handle(Finish)>& start, Wrap wrap = nullptr);
  void cancel(json::Text id);
  void fail_all(const Error& error);

 private:
  struct Open {
    rpc::Reply reply;
    Wrap wrap;
    Handle work;
  };

  void finish(const std::string& key, const rpc::Answer& ending);

  std::unordered_map<std::string, Open> open_;
};

}  // namespace interlude::editor
