#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/limits.h"
#include "core/ports/clock.h"
#include "rpc/byte_buffer.h"

namespace interlude::rpc {

/// Reads the body of one text/event-stream response (server-sent events).
class EventStream {
 public:
  /// Valid until the next call.
  struct Event {
    std::string_view type;
    std::string_view data;
  };

  explicit EventStream(size_t limit = limits::message_bytes) : limit_(limit) {}

  /// Takes bytes off the front of `input` up to the end of the next event that has data. Call it
  /// until it gives nothing.
  std::optional<Event> next(std::string_view& input);

  /// The data of an event whose blank line has not come.
  std::string_view unfinished() const { return handed_out_ ? "" : data_.view(); }

  /// An event passed the limit, and nothing more is read.
  bool overflowed() const { return overflowed_; }
  /// Of the last whole event that had one, with or without data.
  const std::optional<std::string>& last_id() const { return last_id_; }
  std::optional<Duration> retry() const { return retry_; }

 private:
  void read_within_line(std::string_view part);
  std::optional<Event> end_line();
  std::optional<Event> end_event();

  enum class Position { in_name, after_colon, in_value };

  size_t limit_;
  bool overflowed_ = false;
  bool at_start_ = true;
  bool after_carriage_return_ = false;
  Position position_ = Position::in_name;
  std::string name_;
  std::string value_;

  std::string type_;
  std::optional<std::string> id_;
  ByteBuffer data_;
  bool handed_out_ = false;

  std::optional<std::string> last_id_;
  std::optional<Duration> retry_;
};

}  // namespace interlude::rpc
