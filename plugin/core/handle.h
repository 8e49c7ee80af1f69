#pragma once

#include <memory>
#include <utility>

#include "core/callback.h"

namespace interlude {

/// Owns some work in progress. Dropping it cancels the work, and its callbacks never run again.
/// It may be dropped at any time: inside those callbacks, and after the work has ended.
class [[nodiscard]] Handle {
 public:
  Handle() = default;
  explicit Handle(Callback<void()> cancel) : cancel_(std::move(cancel)) {}

  /// For work that stops when `owned` is destroyed.
  template <typename T>
  static Handle owning(T owned) {
    return Handle([owned = std::move(owned)] {});
  }

  Handle(Handle&&) = default;
  Handle& operator=(Handle&& other) noexcept {
    Handle previous(std::move(other));
    std::swap(cancel_, previous.cancel_);
    return *this;
  }
  ~Handle() { reset(); }

  explicit operator bool() const { return static_cast<bool>(cancel_); }

  void reset() {
    if (cancel_) std::exchange(cancel_, {})();
  }

 private:
  Callback<void()> cancel_;
};

/// A member that lets code ask, after a callback has run, whether the object is still there.
class Lifetime {
 public:
  class Witness {
   public:
    explicit Witness(const Lifetime& lifetime) : token_(lifetime.token_) {}
    bool ended() const { return token_.expired(); }

   private:
    std::weak_ptr<char> token_;
  };

  Lifetime() = default;
  Lifetime(const Lifetime&) = delete;
  Lifetime& operator=(const Lifetime&) = delete;

  Witness witness() const { return Witness(*this); }

 private:
  std::shared_ptr<char> token_ = std::make_shared<char>();
};

}  // namespace interlude
