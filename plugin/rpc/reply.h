#pragma once

#include <string>
#include <string_view>

#include "core/callback.h"
#include "rpc/message.h"

namespace interlude::rpc {

/// The duty to answer one request. A second answer does nothing, and a forgotten one becomes an
/// error. It may outlive the connection.
class Reply {
 public:
  Reply() = default;
  Reply(json::Text id, Callback<void(const Outgoing&)> send);
  Reply(Reply&& other) noexcept;
  Reply& operator=(Reply&& other) noexcept;
  ~Reply();

  json::Text id() const { return id_; }
  bool is_due() const { return static_cast<bool>(send_); }

  void answer(const Answer& answer);
  void result(json::Text result) { answer({.json = result}); }
  void error(int code, std::string_view message);
  void error(const Error& error);
  /// For a request that MCP says to leave unanswered, as it was cancelled.
  void abandon() { send_ = {}; }

 private:
  json::OwnedText id_;
  Callback<void(const Outgoing&)> send_;
};

}  // namespace interlude::rpc
