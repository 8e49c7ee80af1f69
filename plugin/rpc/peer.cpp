#include "rpc/peer.h"

#include <utility>

#include "core/text/strings.h"

namespace interlude::rpc {

/// Gathers the answers to one batch. Its replies share it, so it is sent when the last of them has
/// been given or abandoned.
class Peer::BatchAnswer {
 public:
  explicit BatchAnswer(Peer& peer) : peer_(peer), witness_(peer.lifetime_.witness()) {}
  BatchAnswer(const BatchAnswer&) = delete;
  BatchAnswer& operator=(const BatchAnswer&) = delete;
  ~BatchAnswer() { send(); }

  void add(const Outgoing& response) {
    if (responses_.size() + response.size() > limits::message_bytes) send();
    responses_ += concat(responses_.empty() ? "" : ",", response.text());
  }

 private:
  void send() {
    const std::string responses = std::exchange(responses_, {});
    if (responses.empty() || witness_.ended()) return;
    peer_.send(Outgoing::batch(json::Text::unchecked(responses)));
  }

  Peer& peer_;
  Lifetime::Witness witness_;
  std::string responses_;
};

Peer::Peer(Stream& stream, std::unique_ptr<Framing> framing, Manners manners, Events events)
    : stream_(stream), framing_(std::move(framing)), manners_(manners), events_(std::move(events)) {
  const auto peer = lifetime_.witness();
  stream_.start({
      .received =
          [this, peer](std::string_view bytes) {
            if (!peer.ended()) receive(bytes);
          },
      .ended =
          [this, peer] {
            if (!peer.ended()) events_.closed();
          },
      .drained =
          [this, peer] {
            if (!peer.ended()) catch_up();
          },
  });
}

Peer::~Peer() = default;

Handle Peer::request(std::string_view method, json::Text params,
                     Callback<void(const Answer&)> done) {
  const uint64_t id = next_id_++;
  pending_.emplace(id, std::move(done));
  send(Outgoing::request(json::number(id), method, params));
  return Handle([this, id, peer = lifetime_.witness()] {
    if (peer.ended() || !pending_.extract(id)) return;
    notify(manners_.cancel_method, json::object_of({{manners_.cancel_key, json::number(id)}}));
  });
}

void Peer::notify(std::string_view method, json::Text params) {
  send(Outgoing::notification(method, params));
}

void Peer::receive(std::string_view bytes) {
  // A frame may point into the framing, and its handler may destroy this peer.
  const auto framing = framing_;
  const auto peer = lifetime_.witness();
  while (const auto frame = framing->next(bytes)) {
    dispatch(*frame);
    if (peer.ended()) return;
  }
}

void Peer::dispatch(const Framing::Frame& frame) {
  const auto message = frame.problem ? Result<Message>(*frame.problem) : parse_message(frame.text);
  if (!message) return refuse(frame, message.error());

  const std::vector<json::Text> parts =
      allows_batches_ ? json::elements(json::unvalidated(frame.text)) : std::vector<json::Text>();
  if (parts.empty() || parts.size() > limits::calls_in_flight) return dispatch(*message, nullptr);

  const auto batch = std::make_shared<BatchAnswer>(*this);
  const auto peer = lifetime_.witness();
  for (const json::Text part : parts) {
    dispatch(*parse_message(part), batch);
    if (peer.ended()) return;
  }
}

void Peer::dispatch(const Message& message, const std::shared_ptr<BatchAnswer>& batch) {
  switch (message.kind) {
    case Message::Kind::request: return events_.request(message, reply_to(message.id, batch));
    case Message::Kind::notification: return events_.notification(message);
    case Message::Kind::response: return settle(message);
    case Message::Kind::malformed:
      return reply_to(message.id, batch)
          .error(code::invalid_request,
                 "This is no JSON-RPC message. Send one object with a method and, for a request, "
                 "an id that is a string or a number.");
  }
}

void Peer::refuse(const Framing::Frame& frame, const Error& problem) {
  const SafeText sentence = concat("Interlude cannot read a message: ", problem.message, ".");
  if (problem.reason != Reason::limit) return reply_to({}).error(code::parse_error, sentence);

  const json::Text id = frame.is_tail ? id_in_tail(frame.text) : id_in_head(frame.text);
  if (frame.is_tail && id.empty()) return;
  reply_to(id).error({Reason::limit, sentence + " Send less at a time."});
}

void Peer::settle(const Message& response) {
  const auto id = parse_unsigned(response.id);
  if (!id) return;
  if (const auto waiter = pending_.extract(*id)) waiter.mapped()(response.answer);
}

Reply Peer::reply_to(json::Text id, const std::shared_ptr<BatchAnswer>& batch) {
  if (batch) return {id, [batch](const Outgoing& response) { batch->add(response); }};
  return {id, [this, peer = lifetime_.witness()](const Outgoing& response) {
            if (!peer.ended()) send(response);
          }};
}

void Peer::send(const Outgoing& message) {
  framing_->write(stream_, message);
  const size_t backlog = stream_.backlog();
  if (backlog <= limits::backlog_bytes) return;

  // Even refusals take memory, so a client that reads nothing is at last not read either.
  if (backlog > limits::message_bytes + limits::backlog_bytes) stream_.set_paused(true);
  if (!std::exchange(congested_, true) && events_.congestion) events_.congestion(true);
}

void Peer::catch_up() {
  if (!std::exchange(congested_, false)) return;
  stream_.set_paused(false);
  if (events_.congestion) events_.congestion(false);
}

}  // namespace interlude::rpc
