#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "core/listeners.h"
#include "core/ports/host.h"
#include "core/ports/listening.h"

namespace interlude::demo {

/// One thing for the person to approve, on a page of its own.
struct Approval {
  enum class Stage { offered, viewed, approved };

  std::string id;
  /// Unguessable, so that no other page or local user can approve it.
  std::string path;
  std::string url;
  /// Completes "Let the demo ...?".
  std::string purpose;
  Stage stage = Stage::offered;
  Listeners<> advanced;
};

/// The demo's site on loopback. It starts with the first approval, and serves the newest ones.
class Approvals {
 public:
  static constexpr size_t most_kept = 64;

  Approvals(Pages& pages, Host& host) : pages_(pages), host_(host) {}

  Result<std::shared_ptr<Approval>> offer(std::string_view purpose);
  std::shared_ptr<Approval> find(std::string_view id) const;

 private:
  PageResponse respond(const PageRequest& request);

  Pages& pages_;
  Host& host_;
  std::deque<std::shared_ptr<Approval>> kept_;
  Pages::Site site_;
};

}  // namespace interlude::demo
