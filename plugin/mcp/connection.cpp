#include "mcp/connection.h"

#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "core/text/utf8.h"

namespace interlude::mcp {
namespace {

/// Our ids are numbers, but some servers give them back as strings.
std::optional<uint64_t> request_number(json::Text id) {
  return parse_unsigned(json::is_string(id) ? id.str().substr(1, id.size() - 2) : id.str());
}

}  // namespace

Connection::Connection(Ports ports, const Target& target, Kind kind, Inbox inbox,
                       Callback<void()> opened)
    : clock_(ports.clock), subject_(target.subject), kind_(kind), inbox_(std::move(inbox)) {
  Transport::Events events{
      .opened = std::move(opened),
      .received =
          [this](std::string_view text) {
            // Editors and agents drop the whole connection over one ill-formed byte.
            well_formed_start(text).size() == text.size() ? receive(text)
                                                          : receive(valid_utf8(text));
          },
      .received_utf8 = [this](std::string_view text) { receive(text); },
      .failed = [this](std::optional<uint64_t> id, const Failure& failure) { fail(id, failure); },
      .refused =
          [this](uint64_t id, json::Text error) {
            settle(id, rpc::Answer{true, json::OwnedText::unchecked(valid_utf8(error))});
          },
      .logged = inbox_.logged,
      .interrupted = inbox_.interrupted,
      .ended = [this](const Failure& failure) { end(failure); },
  };
  const auto open = kind == Kind::streamable_http ? open_http
                    : kind == Kind::sse           ? open_sse
                    : target.sharing              ? open_shared
                                                  : open_stdio;
  transport_ = open(ports, target, std::move(events));
}

Handle Connection::request(std::string_view method, json::Text params,
                           Callback<void(const Response&)> done, const Sending& sending) {
  const uint64_t id = next_id_++;
  Pending& pending = pending_.emplace_hint(pending_.end(), id, Pending{std::move(done)})->second;
  pending.is_subscription = method == "subscriptions/listen";
  const auto message = rpc::Outgoing::request(json::number(id), method, params);
  const Result<> sent = transport_->request({id, method, params, message, sending});
  if (!sent) {
    pending.refusing =
        clock_.after({}, [this, id, error = sent.error()] { settle(id, Failure{error}); });
  }

  // A server that is still being greeted may not survive a notification.
  const bool is_cancellable =
      sent && method != "initialize" && method != "server/discover" && !sending.outlives_exit;
  return Handle([this, id, is_cancellable, connection = lifetime_.witness()] {
    if (connection.ended() || !pending_.extract(id)) return;
    if (transport_->abandon(id) || !is_cancellable) return;
    const json::OwnedText params = json::object_of({{"requestId", json::number(id)}});
    transport_->send(rpc::Outgoing::notification("notifications/cancelled", params));
  });
}

void Connection::receive(std::string_view text) {
  const auto message = rpc::parse_message(text);
  if (!message) return reject(text, message.error());
  if (message->kind != rpc::Message::Kind::malformed) return dispatch(*message);
  // A line of a JSON log may have an id too.
  if (!json::member(json::unvalidated(text), "jsonrpc").empty()) {
    return reject(text, {Reason::invalid, "the message has no method, result or error object"});
  }

  // 2025-03-26 allows a batch.
  const auto connection = lifetime_.witness();
  for (const json::Text element : json::elements(json::unvalidated(text))) {
    if (const auto part = rpc::parse_message(element)) dispatch(*part);
    if (connection.ended()) return;
  }
}

// Whoever waits for a message that cannot be read hears of it now, and not at their timeout.
void Connection::reject(std::string_view text, const Error& problem) {
  const json::Text id = rpc::id_in_head(text);
  const bool is_call = !json::member(json::unvalidated(text), "method").empty();
  if (const auto number = request_number(id); number && !is_call) {
    const bool is_too_much = problem.reason == Reason::limit;
    return fail(
        number,
        {{is_too_much ? Reason::limit : Reason::outcome_unknown,
          concat(subject_, " answered, but ", problem.message, ". Report that to its authors.")},
         is_too_much ? Cause::other : Cause::broke_off});
  }
  const std::string remark = concat("Interlude skipped a message: ", problem.message, ".");
  inbox_.logged(remark);
  if (!is_call || id.empty()) return;
  transport_->send(rpc::Outgoing::response(
      id, {.is_error = true, .json = rpc::error_object(rpc::code::invalid_request, remark)}));
}

void Connection::dispatch(const rpc::Message& message) {
  switch (message.kind) {
    case rpc::Message::Kind::notification:
      // The one request of ours that a server may cancel, which is the same as answering it.
      if (message.method == "notifications/cancelled") {
        const auto pending =
            pending_.find(request_number(json::member(message.params, "requestId")).value_or(0));
        if (pending != pending_.end() && pending->second.is_subscription)
          return settle(pending->first, rpc::Answer{.json = "{}"});
      }
      return inbox_.notification(message);
    case rpc::Message::Kind::request:
      return inbox_.request(
          message, {message.id, [this, connection = lifetime_.witness()](const auto& response) {
                      if (!connection.ended()) transport_->send(response);
                    }});
    case rpc::Message::Kind::response:
      if (const auto id = request_number(message.id)) settle(*id, message.answer);
      return;
    case rpc::Message::Kind::malformed: return;
  }
}

void Connection::settle(uint64_t id, const Response& response) {
  const auto pending = pending_.extract(id);
  if (!pending) return;
  transport_->settle(id);
  pending.mapped().done(response);
}

void Connection::fail(std::optional<uint64_t> id, const Failure& failure) {
  if (id) return settle(*id, failure);
  const auto connection = lifetime_.witness();
  const uint64_t first_later = next_id_;
  while (!connection.ended() && !pending_.empty() && pending_.begin()->first < first_later) {
    settle(pending_.begin()->first, failure);
  }
}

void Connection::end(const Failure& failure) {
  const auto connection = lifetime_.witness();
  if (const auto ended = std::exchange(ended_, {})) ended(failure);
  if (!connection.ended() && failure.error.reason == Reason::outcome_unknown) {
    fail(std::nullopt, {.error = failure.error,
                        .cause = Cause::broke_off,
                        .message_with_stderr = failure.message_with_stderr});
  }
}

}  // namespace interlude::mcp
