#include <bit>
#include <bitset>
#include <cstdint>
#include <cstring>

#include "core/json/json_text.h"
#include "core/limits.h"
#include "core/text/strings.h"

namespace interlude::json {
namespace {

/// How many of the next eight bytes come before a quote, a backslash or a control character.
size_t plain_bytes_of_eight(const char* next) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t ones = 0x0101010101010101;
  uint64_t bytes = 0;
  std::memcpy(&bytes, next, sizeof bytes);
  const uint64_t below_space = bytes - ones * ' ';
  const uint64_t quote = (bytes ^ (ones * '"')) - ones;
  const uint64_t backslash = (bytes ^ (ones * '\\')) - ones;
  const uint64_t marks = (below_space | quote | backslash) & ~bytes & (ones * 0x80);
  return marks == 0 ? 8 : std::countr_zero(marks) / 8;
}

bool is_plain(unsigned char c) {
  return c >= ' ' && c != '"' && c != '\\';
}

constexpr size_t block_bytes = 32;

/// Whether the block after `*before` holds only plain bytes and the commonest escapes. An escaped
/// backslash is not among those, so each byte can be judged by the one before it, with no branch,
/// and the compiler judges many at once.
bool is_ordinary_block(const char* before) {
  uint8_t unusual = 0;
  for (size_t i = 0; i < block_bytes; ++i) {
    const auto byte = static_cast<uint8_t>(before[i + 1]);
    const uint8_t escaped = before[i] == '\\';
    const uint8_t quote = byte == '"';
    const uint8_t common_escape = quote | (byte == 'n') | (byte == 't');
    unusual |= (byte < ' ') | (quote & ~escaped) | (escaped & ~common_escape);
  }
  return unusual == 0;
}

/// Passes string content from `at`, and never stops inside an escape. A large message is nearly all
/// string, so this sets the speed.
size_t skip_ordinary_text(std::string_view text, size_t at) {
  if (at == text.size() || !is_plain(text[at])) return at;
  // `at` stays on the last byte passed: if that is a backslash, its escape is still to be judged.
  while (at + block_bytes < text.size() && is_ordinary_block(&text[at])) at += block_bytes;
  if (text[at] == '\\') return at;

  for (++at; at + 8 <= text.size(); at += 8) {
    if (const size_t plain = plain_bytes_of_eight(&text[at]); plain < 8) return at + plain;
  }
  while (at < text.size() && is_plain(text[at])) ++at;
  return at;
}

/// One pass with no recursion and no allocation but the list of members.
class Validator {
 public:
  Validator(std::string_view text, std::vector<Member>* top_members)
      : text_(text), top_members_(top_members) {}

  Result<Text> run() {
    skip_blanks();
    const size_t start = at_;
    if (!whole_value()) return failure();
    const Text value = since(start);
    skip_blanks();
    if (at_ != text_.size()) return failure();
    return value;
  }

 private:
  bool whole_value() {
    do {
      if (!descend_to_leaf() || !close_containers()) return false;
    } while (depth_ > 0);
    return true;
  }

  /// Opens containers until it has passed a scalar or an empty container.
  bool descend_to_leaf() {
    for (;;) {
      skip_blanks();
      if (depth_ > 0 && in_object_[depth_] && !key()) return false;
      if (depth_ == 1) top_value_start_ = at_;

      const char opener = peek();
      if (opener != '{' && opener != '[') return scalar();
      if (++depth_ > limits::message_depth) return false;
      in_object_[depth_] = opener == '{';
      ++at_;
      skip_blanks();
      if (take(closer())) {
        --depth_;
        return true;
      }
    }
  }

  /// After a value: passes closing brackets, up to a comma or the end.
  bool close_containers() {
    for (; depth_ > 0; --depth_) {
      if (depth_ == 1 && in_object_[1] && top_members_) {
        top_members_->push_back({top_key_, since(top_value_start_)});
      }
      skip_blanks();
      if (take(',')) return true;
      if (!take(closer())) return false;
    }
    return true;
  }

  bool key() {
    const size_t start = at_;
    if (!string()) return false;
    if (depth_ == 1) top_key_ = since(start);
    skip_blanks();
    if (!take(':')) return false;
    skip_blanks();
    return true;
  }

  bool scalar() {
    switch (peek()) {
      case '"': return string();
      case 't': return word("true");
      case 'f': return word("false");
      case 'n': return word("null");
      default: return number();
    }
  }

  bool string() {
    if (!take('"')) return false;
    for (;;) {
      at_ = skip_ordinary_text(text_, at_);
      if (take('"')) return true;
      if (!take('\\') || !escape()) return false;
    }
  }

  bool escape() {
    if (!take('u')) return take_any("\"n\\/bfrt");
    for (int digit = 0; digit < 4; ++digit) {
      if (!take_any("0123456789abcdefABCDEF")) return false;
    }
    return true;
  }

  bool number() {
    take('-');
    if (!take('0') && !digits()) return false;
    if (take('.') && !digits()) return false;
    if (!take('e') && !take('E')) return true;
    take_any("+-");
    return digits();
  }

  bool digits() {
    const size_t start = at_;
    while (peek() >= '0' && peek() <= '9') ++at_;
    return at_ > start;
  }

  bool word(std::string_view expected) {
    if (!text_.substr(at_).starts_with(expected)) return false;
    at_ += expected.size();
    return true;
  }

  void skip_blanks() {
    for (char c = peek(); c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = peek()) ++at_;
  }

  bool take(char expected) {
    if (peek() != expected) return false;
    ++at_;
    return true;
  }

  bool take_any(std::string_view choices) {
    for (const char choice : choices) {
      if (take(choice)) return true;
    }
    return false;
  }

  char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  char closer() const { return in_object_[depth_] ? '}' : ']'; }
  Text since(size_t start) const { return Text::unchecked(text_.substr(start, at_ - start)); }

  Error failure() const {
    if (depth_ > limits::message_depth) {
      return {Reason::limit, concat("the JSON is nested deeper than the limit of ",
                                    limits::message_depth, " levels")};
    }
    if (at_ >= text_.size()) return {Reason::invalid, "the JSON ends too early"};
    return {Reason::invalid, concat("the JSON is malformed at byte ", at_ + 1)};
  }

  std::string_view text_;
  size_t at_ = 0;
  size_t depth_ = 0;
  std::bitset<limits::message_depth + 1> in_object_;
  std::vector<Member>* top_members_;
  Text top_key_;
  size_t top_value_start_ = 0;
};

}  // namespace

Result<Text> validate(std::string_view text, std::vector<Member>* top_members) {
  return Validator(text, top_members).run();
}

}  // namespace interlude::json
