#pragma once

#include <string>
#include <vector>

#include "core/handle.h"
#include "core/result.h"

namespace interlude::interaction {

/// Proof that a person said yes to this exact link. Only Interactions can make one.
class ApprovedLink {
 public:
  const std::string& url() const { return url_; }

 private:
  friend class Interactions;
  explicit ApprovedLink(std::string url) : url_(std::move(url)) {}

  std::string url_;
};

/// The `openWith` setting.
struct Opener {
  enum class Kind { automatic, system, editor, command };

  Kind kind = Kind::automatic;
  /// For Kind::command. The link is added as its last argument.
  std::vector<std::string> command;

  bool operator==(const Opener&) const = default;
};

/// The port that opens links. It keeps the rules of core/ports.h.
class Browser {
 public:
  virtual ~Browser() = default;

  /// Succeeds once the opener has exited with 0 or has run for a second. Dropping the handle does
  /// not stop the opener.
  virtual Handle open(const ApprovedLink& link, const Opener& opener,
                      Callback<void(Result<>)> done) = 0;

  /// The program that would be run, or why there is none.
  virtual Result<SafeText> describe(const Opener& opener) = 0;
  /// Whether the person's browser is on another machine, out of this opener's reach.
  virtual bool is_elsewhere(const Opener& /*opener*/) const { return false; }
};

}  // namespace interlude::interaction
