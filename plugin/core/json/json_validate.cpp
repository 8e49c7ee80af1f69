#include <array>
#include <bitset>

#include "core/json/json_text.h"
#include "core/limits.h"
#include "core/text/byte_block.h"
#include "core/text/strings.h"

namespace interlude::json {
namespace {

/// The bytes of a string that are neither plain nor one of the commonest escapes. An escaped
/// backslash is not among those, so each byte can be judged by the one before it.
ByteMarks unusual_bytes(const char* first) {
  const ByteBlock byte = block_at(first);
  const ByteMarks must_be_quote = (block_at(first - 1) == '\\') & ~((byte == 'n') | (byte == 't'));
  return (byte < ' ') | ((byte == '"') ^ must_be_quote);
}

/// Passes string content from `at`, and never stops inside an escape. A large message is nearly all
/// string, so this sets the speed.
size_t skip_ordinary_text(std::string_view text, size_t at) {
  constexpr size_t size = sizeof(ByteBlock);
  if (at == text.size() || !is_plain_in_string(text[at])) return at;
  for (++at; at + 2 * size <= text.size(); at += 2 * size) {
    const ByteMarks first = unusual_bytes(&text[at]);
    const ByteMarks second = unusual_bytes(&text[at + size]);
    if (!any_marked(first | second)) continue;
    at += any_marked(first) ? count_unmarked(first) : size + count_unmarked(second);
    break;
  }
  if (text[at - 1] == '\\') return at - 1;
  while (at < text.size() && is_plain_in_string(text[at])) ++at;
  return at;
}

/// One pass with no recursion and no allocation.
class Validator {
 public:
  Validator(std::string_view text, const OuterMemberVisitor& visit) : text_(text), visit_(visit) {}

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
  static constexpr size_t outer_depth = 2;

  struct OpenMember {
    Text key;
    size_t value_start = 0;
  };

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
      if (depth_ <= outer_depth) outer_[depth_].value_start = at_;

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
      if (depth_ <= outer_depth && in_object_[depth_] && visit_) {
        visit_(depth_, {outer_[depth_].key, since(outer_[depth_].value_start)});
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
    if (depth_ <= outer_depth) outer_[depth_].key = since(start);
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
  const OuterMemberVisitor& visit_;
  std::array<OpenMember, outer_depth + 1> outer_;
};

}  // namespace

Result<Text> validate(std::string_view text, const OuterMemberVisitor& visit) {
  return Validator(text, visit).run();
}

}  // namespace interlude::json
