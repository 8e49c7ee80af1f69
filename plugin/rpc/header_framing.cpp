#include <algorithm>
#include <utility>

#include "core/text/strings.h"
#include "rpc/byte_buffer.h"
#include "rpc/framing.h"

namespace interlude::rpc {
namespace {

class HeaderFraming final : public Framing {
 public:
  explicit HeaderFraming(size_t limit) : limit_(limit) {}

  std::optional<Frame> next(std::string_view& input) override {
    if (std::exchange(handed_out_, false)) body_.clear();
    while (!input.empty()) {
      if (auto frame = missing_ > 0 ? read_body(input) : read_header(input)) return frame;
    }
    return std::nullopt;
  }

  void write(Stream& stream, const Outgoing& message) const override {
    const std::string header = concat("Content-Length: ", message.size(), "\r\n\r\n");
    const auto [head, payload, end] = message.pieces();
    const std::string_view pieces[] = {header, head, payload, end};
    stream.write(pieces);
  }

 private:
  static constexpr size_t kept_bytes = 256;

  std::optional<Frame> read_header(std::string_view& input) {
    const size_t end = input.find('\n');
    const std::string_view part = input.substr(0, end);
    input.remove_prefix(end == input.npos ? input.size() : end + 1);
    // The end of a line is what counts: after a wrong length, a body's rest comes before the
    // header.
    line_ += part.substr(part.size() - std::min(part.size(), kept_bytes));
    line_.erase(0, line_.size() - std::min(line_.size(), kept_bytes));
    if (end == input.npos) return std::nullopt;

    const std::string line = ascii_lower(trim(std::exchange(line_, {})));
    if (line.empty()) return end_header();
    in_header_ = true;
    constexpr std::string_view name = "content-length:";
    if (const size_t start = line.rfind(name); start != line.npos) {
      length_ = parse_unsigned(trim(std::string_view(line).substr(start + name.size())));
    }
    return std::nullopt;
  }

  std::optional<Frame> end_header() {
    if (!std::exchange(in_header_, false)) return std::nullopt;
    missing_ = std::exchange(length_, std::nullopt).value_or(0);
    wanted_ = missing_ > limit_ ? std::min(kept_bytes, limit_) : missing_;
    oversized_ = missing_ > limit_;
    if (missing_ > 0) return std::nullopt;
    return Frame{{}, Error{Reason::invalid, "the header lacks a valid Content-Length"}};
  }

  std::optional<Frame> read_body(std::string_view& input) {
    const bool skipping = wanted_ == 0;
    std::string_view part = input.substr(0, skipping ? missing_ : wanted_);
    input.remove_prefix(part.size());
    missing_ -= part.size();
    if (skipping) return std::nullopt;

    wanted_ -= part.size();
    if (wanted_ > 0 || !body_.empty()) {
      body_.append(part);
      if (wanted_ > 0) return std::nullopt;
      part = body_.view();
      handed_out_ = true;
    }
    if (oversized_) return Frame{part, message_too_large(limit_)};
    return Frame{part};
  }

  size_t limit_;
  std::string line_;
  bool in_header_ = false;
  std::optional<uint64_t> length_;

  uint64_t missing_ = 0;
  /// Of the missing bytes, those to keep: all, or just the start of an oversized message.
  uint64_t wanted_ = 0;
  bool oversized_ = false;
  ByteBuffer body_;
  bool handed_out_ = false;
};

}  // namespace

std::unique_ptr<Framing> header_framing(size_t limit) {
  return std::make_unique<HeaderFraming>(limit);
}

}  // namespace interlude::rpc
