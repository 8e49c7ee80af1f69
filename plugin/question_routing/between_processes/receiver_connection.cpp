#include "question_routing/between_processes/receiver_connection.h"

#include <utility>

#include "question_routing/between_processes/messages.h"

namespace interlude::question_routing {

ReceiverConnection::ReceiverConnection(Clock& clock, std::unique_ptr<Stream> stream, Note expected,
                                       Events events)
    : clock_(clock),
      stream_(std::move(stream)),
      note_(std::move(expected)),
      events_(std::move(events)),
      peer_(*stream_, rpc::line_framing(), rpc::Peer::mcp,
            {.request = [](const rpc::Message&, rpc::Reply) {},
             .notification = events_.said,
             .closed = events_.closed}) {
  check();
}

void ReceiverConnection::check() {
  constexpr Duration longest_silence{1500};
  if (describing_) return;
  describing_ = peer_.request(method::describe, {},
                              [this](const rpc::Answer& answer) { take_description(answer); });
  falling_silent_ = clock_.after(longest_silence, [this] {
    is_silent_ = true;
    events_.changed();
  });
}

void ReceiverConnection::take_description(const rpc::Answer& answer) {
  describing_.reset();
  falling_silent_.reset();
  std::optional<Note> note = answer.is_error ? std::nullopt : read_note(answer.json);
  if (!note) return events_.closed();

  note_ = std::move(*note);
  const bool is_news = is_silent_ || !has_described_itself_;
  has_described_itself_ = true;
  is_silent_ = false;
  if (is_news) events_.changed();
}

void ReceiverConnection::send(std::span<const json::OwnedText> questions) {
  peer_.notify(method::update, json::object_of({{"questions", json::list_of(questions)}}));
}

}  // namespace interlude::question_routing
