#pragma once

#include <compare>
#include <concepts>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>

namespace interlude {

/// The base of SafeText, Path and json::Text. Each reads as a string, but a string that was made at
/// run time becomes one only through a function that says why. A C string counts as our own.
template <typename Storage>
class TypedText {
 public:
  constexpr operator std::string_view() const { return text_; }
  operator const std::string&() const
    requires std::same_as<Storage, std::string>
  {
    return text_;
  }
  constexpr const Storage& str() const { return text_; }

  constexpr bool empty() const { return text_.empty(); }
  constexpr size_t size() const { return text_.size(); }
  constexpr bool starts_with(const auto& start) const { return text_.starts_with(start); }
  constexpr bool ends_with(const auto& end) const { return text_.ends_with(end); }
  constexpr bool contains(const auto& part) const { return text_.find(part) != text_.npos; }
  const char* c_str() const
    requires std::same_as<Storage, std::string>
  {
    return text_.c_str();
  }

 protected:
  constexpr TypedText() = default;
  constexpr explicit TypedText(Storage text) : text_(std::move(text)) {}

  Storage text_;
};

template <typename T>
concept IsTypedText = std::derived_from<T, TypedText<std::string>> ||
                      std::derived_from<T, TypedText<std::string_view>>;

template <IsTypedText Left, std::convertible_to<std::string_view> Right>
constexpr bool operator==(const Left& left, const Right& right) {
  return std::string_view(left) == std::string_view(right);
}

template <IsTypedText Left, std::convertible_to<std::string_view> Right>
constexpr std::strong_ordering operator<=>(const Left& left, const Right& right) {
  return std::string_view(left) <=> std::string_view(right);
}

template <typename Traits, IsTypedText Text>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const Text& text) {
  return out << std::string_view(text);
}

}  // namespace interlude
