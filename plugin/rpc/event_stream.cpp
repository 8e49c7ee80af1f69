#include "rpc/event_stream.h"

#include <algorithm>
#include <utility>

#include "core/text/strings.h"

namespace interlude::rpc {
namespace {

constexpr size_t longest_field_name = 16;
constexpr size_t longest_field_value = 4 * limits::kibibyte;

void append_up_to(std::string& out, std::string_view part, size_t longest) {
  out += part.substr(0, longest - out.size());
}

}  // namespace

std::optional<EventStream::Event> EventStream::next(std::string_view& input) {
  if (std::exchange(handed_out_, false)) {
    data_.clear();
    type_.clear();
  }
  while (!input.empty() && !overflowed_) {
    if (std::exchange(after_carriage_return_, false) && input.front() == '\n') {
      input.remove_prefix(1);
      continue;
    }
    std::string_view part = input.substr(0, input.find('\n'));
    part = part.substr(0, part.find('\r'));
    read_within_line(part);
    input.remove_prefix(part.size());
    if (input.empty() || overflowed_) break;

    after_carriage_return_ = input.front() == '\r';
    input.remove_prefix(1);
    if (auto event = end_line()) return event;
  }
  input = {};
  return std::nullopt;
}

// Data goes straight to its buffer, so that a large event is copied once.
void EventStream::read_within_line(std::string_view part) {
  if (position_ == Position::in_name) {
    const size_t colon = part.find(':');
    append_up_to(name_, part.substr(0, colon), longest_field_name);
    if (at_start_ && name_.starts_with("\xEF\xBB\xBF")) {
      name_.erase(0, 3);
      at_start_ = false;
    }
    if (colon == part.npos) return;
    part.remove_prefix(colon + 1);
    position_ = Position::after_colon;
  }
  if (part.empty()) return;
  if (std::exchange(position_, Position::in_value) == Position::after_colon && part[0] == ' ') {
    part.remove_prefix(1);
  }

  if (name_ != "data") return append_up_to(value_, part, longest_field_value);
  overflowed_ = data_.size() + part.size() > limit_;
  if (!overflowed_) data_.append(part);
}

std::optional<EventStream::Event> EventStream::end_line() {
  at_start_ = false;
  const bool had_colon = std::exchange(position_, Position::in_name) != Position::in_name;
  const std::string name = std::exchange(name_, {});
  std::string value = std::exchange(value_, {});

  if (name.empty() && !had_colon) return end_event();
  if (name == "data") {
    overflowed_ = data_.size() > limit_;
    data_.append("\n");
  } else if (name == "event") {
    type_ = std::move(value);
  } else if (name == "id" && value.find('\0') == value.npos) {
    id_ = std::move(value);
  } else if (const auto delay = parse_unsigned(value); delay && name == "retry") {
    constexpr uint64_t an_hour = 3'600'000;
    retry_ = Duration(std::min(*delay, an_hour));
  }
  return std::nullopt;
}

std::optional<EventStream::Event> EventStream::end_event() {
  if (id_) last_id_ = std::exchange(id_, std::nullopt);
  if (data_.size() <= 1) {
    data_.clear();
    type_.clear();
    return std::nullopt;
  }
  handed_out_ = true;
  return Event{type_.empty() ? std::string_view("message") : type_,
               data_.view().substr(0, data_.size() - 1)};
}

}  // namespace interlude::rpc
