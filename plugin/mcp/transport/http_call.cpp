#include "mcp/transport/http_call.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text/text.h"
#include "mcp/dialect/dialects.h"
#include "mcp/resend.h"
#include "mcp/transport/http_failure.h"

namespace interlude::mcp {

json::Text HttpCall::Ending::rpc_error() const {
  const auto message = rpc::parse_message(body);
  if (!message || !message->answer.is_error) return {};
  return json::is_number(json::member(message->answer.json, "code")) ? message->answer.json : "";
}

bool HttpCall::Ending::is_refusal() const {
  return read_refusal({.is_error = true, .json = rpc_error()}).has_value();
}

HttpCall::HttpCall(Clock& clock, const Target& target, HttpRequest request, Events events,
                   std::string_view method, Sending sending)
    : clock_(clock),
      target_(target),
      request_(std::move(request)),
      events_(std::move(events)),
      sending_(std::move(sending)),
      is_safe_to_repeat_(method.empty() || (is_safe_to_repeat(method) && !sending_.carries_no)) {
  start();
}

void HttpCall::set_paused(bool paused) {
  if (std::exchange(paused_, paused) == paused) return;
  if (exchange_) exchange_->set_paused(paused);
  if (const auto go_on = std::exchange(after_pause_, {})) go_on_if_wanted(go_on);
}

void HttpCall::start() {
  if (auto token = target_.remote->token()) return send(std::move(*token));
  waiting_ = target_.remote->await_token([this](std::string token) {
    go_on_if_wanted([this, token = std::move(token)] { send(token); });
  });
}

// A cancellation may have arrived during the wait. It is read before a timer fires, but not while
// its sender is so far behind that everything is paused.
void HttpCall::go_on_if_wanted(const Callback<void()>& go_on) {
  if (paused_) {
    after_pause_ = go_on;
    return;
  }
  waiting_ = clock_.after({}, [this, go_on] {
    if (!sending_.is_still_wanted || sending_.is_still_wanted()) return go_on();
    events_.ended({.failure = Failure{{Reason::withdrawn, "The request was taken back unsent."}}});
  });
}

void HttpCall::send(std::string token) {
  token_ = std::move(token);
  head_ = {};
  body_ = std::make_shared<rpc::ByteBuffer>();
  exchange_ = target_.remote->http().send(
      authorized(request_, target_, token_),
      {.head = [this](const HttpHead& head) { read_head(head); },
       .body = [this](std::string_view bytes) { read_body(bytes); },
       .ended = [this](const Result<>& transfer) { finish(transfer); }});
  if (paused_) exchange_->set_paused(true);
}

void HttpCall::read_head(const HttpHead& head) {
  head_ = head;
  if (!succeeded()) return;
  const std::string type = media_type(head);
  is_json_ = type == "application/json" || type.ends_with("+json");
  if (type == "text/event-stream") stream_ = std::make_shared<rpc::EventStream>();
  if (events_.accepted) events_.accepted(head);
}

// Proxies and hand-written servers mislabel both formats, and their first bytes cannot be confused.
void HttpCall::choose_format(std::string_view start) {
  const auto starts_with = [&](std::string_view mark) { return start.starts_with(mark); };
  if (starts_with("{") || starts_with("[{")) {
    is_json_ = true;
    stream_.reset();
  } else if (!stream_ && std::ranges::any_of(std::array{"data:", "event:", "id:", "retry:", ":"},
                                             starts_with)) {
    stream_ = std::make_shared<rpc::EventStream>();
  }
}

void HttpCall::read_events(std::string_view bytes) {
  const auto stream = stream_;
  const auto call = lifetime_.witness();
  finishing_event_.reset();
  while (const auto event = stream->next(bytes)) {
    events_.event(event->type, event->data);
    if (call.ended()) return;
  }
  if (stream->overflowed()) return end(size_failure(target_));
  if (trim(stream->unfinished()).ends_with('}')) {
    finishing_event_ = clock_.after(Duration(250), [this] { finish_event(); });
  }
}

// Some servers leave out the blank line after their answer. Whole JSON shows that none was cut off.
void HttpCall::finish_event() {
  if (stream_ && json::validate(stream_->unfinished())) read_events("\n\n\n");
}

void HttpCall::read_body(std::string_view bytes) {
  if (succeeded() && !std::exchange(has_body_begun_, true)) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
    choose_format(trim(bytes));
  }
  if (stream_) return read_events(bytes);
  if (head_.status == 202 && !is_json_) return;

  if (succeeded() && !is_json_) return end(content_failure(target_, head_));
  if (body_->size() + bytes.size() <= (succeeded() ? limits::message_bytes : limits::mebibyte)) {
    return body_->append(bytes);
  }
  end(succeeded() ? size_failure(target_) : status_failure());
}

void HttpCall::finish(const Result<>& transfer) {
  if (head_.status != 0 && !succeeded()) {
    Failure failure = status_failure();
    if (!wait_and_repeat(failure.cause)) end(std::move(failure));
    return;
  }
  const auto call = lifetime_.witness();
  finish_event();
  // An answer that has come whole counts, whatever became of its connection.
  const auto body = call.ended() ? nullptr : body_;
  if (body && !body->empty() && (transfer || json::validate(body->view()))) {
    events_.event("message", body->view());
  }
  if (call.ended()) return;
  end(transfer ? std::nullopt : std::optional(transfer_failure(target_, transfer.error())));
}

Failure HttpCall::status_failure() const {
  return mcp::status_failure(target_, head_, body_->view(), token_);
}

bool HttpCall::wait_and_repeat(Cause cause) {
  constexpr Duration longest_wait = std::chrono::minutes(2);
  const auto may_repeat = [this, cause] {
    const bool has_progressed = sending_.has_progressed && sending_.has_progressed();
    return decide_resend({cause, is_safe_to_repeat_, has_progressed, resends_}) ==
           Resend::after_retry_after;
  };
  if (!head_.retry_after || *head_.retry_after > longest_wait || !may_repeat()) return false;

  exchange_.reset();
  waiting_ = clock_.after(*head_.retry_after, [this, may_repeat] {
    go_on_if_wanted([this, may_repeat] {
      // Progress comes on another stream, and may have been behind the status.
      if (!may_repeat()) return end(status_failure());
      ++resends_;
      start();
    });
  });
  return true;
}

void HttpCall::end(std::optional<Failure> failure) {
  exchange_.reset();
  finishing_event_.reset();
  Ending ending{.failure = std::move(failure),
                .streamed = stream_ != nullptr,
                .is_deferred = head_.status == 202};
  if (!succeeded()) ending.body = valid_utf8(body_->view());
  if (stream_) {
    ending.last_event_id = stream_->last_id();
    ending.retry = stream_->retry();
  }
  events_.ended(ending);
}

HttpRequest authorized(HttpRequest request, const Target& target, std::string_view token) {
  const auto& address = std::get<HttpAddress>(target.address);
  for (const auto& header : address.headers) {
    if (!find_header(request.headers, header.first)) request.headers.push_back(header);
  }
  if (!token.empty()) request.headers.emplace_back("Authorization", concat("Bearer ", token));
  return request;
}

}  // namespace interlude::mcp
