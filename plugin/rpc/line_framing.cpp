#include <algorithm>
#include <utility>

#include "core/text/strings.h"
#include "core/text/utf8.h"
#include "rpc/byte_buffer.h"
#include "rpc/framing.h"

namespace interlude::rpc {
namespace {

bool is_line_break(char c) {
  return c == '\n' || c == '\r';
}

class LineFraming final : public Framing {
 public:
  explicit LineFraming(size_t limit) : limit_(limit) {}

  std::optional<Frame> next(std::string_view& input) override {
    for (;;) {
      if (std::exchange(handed_out_, false)) line_.clear();
      if (input.empty()) return std::nullopt;

      const size_t end = input.find('\n');
      const std::string_view part = input.substr(0, end);
      if (!skipping_ && line_.size() + part.size() > limit_) return start_skipping(part);

      const bool ends_line = end != input.npos;
      input.remove_prefix(part.size() + (ends_line ? 1 : 0));
      if (auto frame = skipping_ ? skip(part, ends_line) : gather(part, ends_line)) return frame;
    }
  }

  void write(Stream& stream, const Outgoing& message) const override {
    auto [head, payload, end] = message.pieces();
    std::string flattened;
    if (payload.find('\n') != payload.npos || payload.find('\r') != payload.npos) {
      // In valid JSON a raw line break is only ever a blank between tokens.
      flattened = payload;
      std::ranges::replace_if(flattened, is_line_break, ' ');
      payload = flattened;
    }
    const std::string_view pieces[] = {head, payload, end, "\n"};
    stream.write(pieces);
  }

 private:
  static constexpr size_t edge_bytes = 256;

  std::optional<Frame> gather(std::string_view part, bool ends_line) {
    bool is_utf8 = false;
    if (!ends_line || !line_.empty()) {
      if (line_.empty()) utf8_bytes_ = 0;
      line_.append(part);
      // Now it is in the cache, and the sender is busy with the rest, so this costs no time.
      utf8_bytes_ += well_formed_start(line_.view().substr(utf8_bytes_)).size();
      if (!ends_line) return std::nullopt;
      part = line_.view();
      is_utf8 = utf8_bytes_ == part.size();
      handed_out_ = true;
    }
    part = trim(part);
    if (part.empty()) return std::nullopt;
    return Frame{.text = part, .is_utf8 = is_utf8};
  }

  Frame start_skipping(std::string_view part) {
    head_ = concat(line_.view().substr(0, edge_bytes), part.substr(0, edge_bytes));
    head_.resize(std::min({head_.size(), edge_bytes, limit_}));
    tail_.clear();
    keep_tail(line_.view());
    line_.clear();
    skipping_ = true;
    return {head_, message_too_large(limit_)};
  }

  std::optional<Frame> skip(std::string_view part, bool ends_line) {
    keep_tail(part);
    if (!ends_line) return std::nullopt;
    skipping_ = false;
    return Frame{tail_, message_too_large(limit_), /*is_tail=*/true};
  }

  void keep_tail(std::string_view part) {
    tail_ += part.substr(part.size() - std::min(part.size(), edge_bytes));
    tail_.erase(0, tail_.size() - std::min(tail_.size(), edge_bytes));
  }

  size_t limit_;
  ByteBuffer line_;
  /// How much of the line's start is well-formed.
  size_t utf8_bytes_ = 0;
  bool handed_out_ = false;
  bool skipping_ = false;
  std::string head_;
  std::string tail_;
};

}  // namespace

std::unique_ptr<Framing> line_framing(size_t limit) {
  return std::make_unique<LineFraming>(limit);
}

Error message_too_large(size_t limit) {
  return {Reason::limit,
          concat("the message is larger than the limit of ", limit / limits::mebibyte, " MiB")};
}

}  // namespace interlude::rpc
