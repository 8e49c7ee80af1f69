#include "mcp/transport/request_queue.h"

#include <utility>

#include "core/text/strings.h"

namespace interlude::mcp {
namespace {

constexpr size_t most_unread_while_reading = 4 * limits::message_bytes;
constexpr std::chrono::seconds time_to_read_something{5};

}  // namespace

RequestQueue::RequestQueue(Clock& clock, Stream& stream, const rpc::Framing& framing,
                           SafeText subject, Callback<void(uint64_t, const Error&)> failed)
    : clock_(clock),
      stream_(stream),
      framing_(framing),
      subject_(std::move(subject)),
      failed_(std::move(failed)) {}

Result<> RequestQueue::add(const Transport::Request& request) {
  if (waiting_.empty() && stream_.backlog() == 0) {
    framing_.write(stream_, request.message);
    return {};
  }
  if (unread_bytes() + request.message.size() > most_unread_while_reading) {
    return Error{Reason::limit,
                 concat(subject_, " has earlier calls to read, up to the limit of ",
                        most_unread_while_reading / limits::mebibyte,
                        " MiB. This one was not sent: send it when those have ended.")};
  }
  waiting_.try_emplace(request.id,
                       Waiting{std::string(request.method), json::OwnedText(request.params)});
  waiting_bytes_ += request.params.size();
  if (!watching_) watch_reading();
  return {};
}

bool RequestQueue::withdraw(uint64_t id) {
  const auto withdrawn = waiting_.extract(id);
  if (withdrawn) waiting_bytes_ -= withdrawn.mapped().params.size();
  return static_cast<bool>(withdrawn);
}

// A cancellation that has arrived is read before a timer fires, unless everything is paused.
void RequestQueue::write_soon() {
  if (!waiting_.empty()) writing_ = clock_.after({}, [this] { write_waiting(); });
}

void RequestQueue::set_paused(bool paused) {
  if (std::exchange(paused_, paused) != paused) write_soon();
}

void RequestQueue::write_waiting() {
  while (!paused_ && !waiting_.empty() && stream_.backlog() == 0) {
    const auto first = waiting_.extract(waiting_.begin());
    const auto& [method, params] = first.mapped();
    waiting_bytes_ -= params.size();
    framing_.write(stream_, rpc::Outgoing::request(json::number(first.key()), method, params));
  }
  watch_reading();
}

void RequestQueue::watch_reading() {
  if (unread_bytes() <= limits::message_bytes) return watching_.reset();
  watching_ = clock_.after(time_to_read_something, [this, backlog = stream_.backlog()] {
    stream_.backlog() < backlog ? watch_reading() : refuse_excess();
  });
}

void RequestQueue::refuse_excess() {
  watching_.reset();
  const Error error{
      Reason::limit,
      concat(subject_, " has read nothing for ", time_to_read_something.count(),
             " seconds, with more than the limit of ", limits::message_bytes / limits::mebibyte,
             " MiB waiting for it. This call was not sent: send it again later.")};
  const auto queue = lifetime_.witness();
  while (!queue.ended() && !waiting_.empty() && unread_bytes() > limits::message_bytes) {
    const uint64_t newest = waiting_.rbegin()->first;
    withdraw(newest);
    failed_(newest, error);
  }
}

}  // namespace interlude::mcp
