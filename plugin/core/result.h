#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "core/text/safe_text.h"

namespace interlude {

/// Why something failed. Callers see all but `invalid` as `data.reason`.
enum class Reason {
  declined,
  blocked,
  withdrawn,
  expired,
  too_many_rounds,
  timeout,
  outcome_unknown,
  unavailable,
  untrusted,
  limit,
  invalid,  ///< The input itself is malformed.
};

const char* name_of(Reason reason);

struct Error {
  Reason reason = Reason::unavailable;
  /// For a person: the cause, then the remedy. It is free of links and secrets, since it may reach
  /// a log or a model.
  SafeText message;

  bool operator==(const Error&) const = default;
};

/// A value, or the reason that there is none.
template <typename T = void>
class [[nodiscard]] Result {
 public:
  template <typename From = T>
    requires(std::is_convertible_v<From, T> && !std::is_same_v<std::decay_t<From>, Result> &&
             !std::is_same_v<std::decay_t<From>, Error>)
  Result(From&& value) : state_(std::in_place_index<0>, std::forward<From>(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() { return std::get<0>(state_); }
  const T& operator*() const { return std::get<0>(state_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  const Error& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }
  const Error& error() const { return *error_; }

 private:
  std::optional<Error> error_;
};

}  // namespace interlude
