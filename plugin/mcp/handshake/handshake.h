#pragma once

#include <memory>
#include <optional>
#include <string>

#include "mcp/connection.h"
#include "mcp/handshake/client_hello.h"
#include "mcp/handshake/transitions.h"
#include "mcp/revision.h"
#include "mcp/stateless/stateless.h"

namespace interlude::mcp {

/// How a server is greeted: with `initialize`, or with `server/discover` alone.
enum class HandshakeKind { unknown, handshake, stateless };

/// Finds the transport, revision and capabilities that a server takes, and connects to it.
///
/// It probes with `server/discover`, and falls back to `initialize` when the server refuses the
/// probe, ignores it or exits on it. The table in transitions.cpp decides each step; this reads the
/// answers and does the sending. A session owns it until it is done.
class Handshake {
 public:
  struct Greeted {
    std::unique_ptr<Connection> connection;
    ServerInfo info;
    /// Finding the kind of handshake took a wait or a second start, so it is worth remembering.
    bool was_slow = false;
  };
  /// Either may destroy the handshake.
  struct Events {
    Callback<void(Greeted)> greeted;
    Callback<void(const Failure&)> failed;
  };

  /// `target` must outlive it. `handshake_kind` is what worked last time: a hint, and no more.
  Handshake(Ports ports, const Target& target, Abilities abilities, HandshakeKind handshake_kind,
            Connection::Inbox inbox, Events events);

 private:
  using Action = handshake::Action;
  using Condition = handshake::Condition;
  using Event = handshake::Event;

  void handle(Event event);
  void handle(Event event, const Failure& failure);
  bool holds(Condition condition) const;
  void act(Action action);

  void on_probe(const Response& response);
  void on_probe_error(const rpc::Answer& error);
  void on_initialize(const Response& response);
  void on_initialized(json::Text result);

  void open(Connection::Kind kind);
  void probe();
  void initialize();
  void offer_less();
  void wait(Duration time);
  void restart(HandshakeKind handshake_kind);
  void try_other_transport();
  void begin_session();
  void succeed();
  void fail();

  Failure refusal(const rpc::Answer& error) const;
  Failure no_common_revision(json::Text offered) const;
  bool is_stdio() const { return connection_->kind() == Connection::Kind::stdio; }

  Ports ports_;
  const Target& target_;
  Abilities abilities_;
  HandshakeKind handshake_kind_;
  Connection::Inbox inbox_;
  Events events_;

  handshake::State state_ = handshake::State::connecting;
  std::unique_ptr<Connection> connection_;
  Handle probing_;
  Handle initializing_;
  Handle timer_;

  /// The second try is another start of a process, or the other transport over HTTP.
  bool is_second_try_ = false;
  bool was_slow_ = false;
  /// In this try.
  int probes_ = 0;
  /// Of the newest error in answer to `initialize`.
  int refusal_code_ = 0;
  Declaration declaration_ = Declaration::everything;
  std::string_view offered_revision_ = handshake_revisions.front();
  /// What came with the newest event that is bad news.
  Failure failure_;
  /// Later tries are guesses, so the first refusal is the one to report.
  std::optional<Failure> first_refusal_;
  std::optional<ServerInfo> info_;
};

}  // namespace interlude::mcp
