#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "broker/visit.h"

namespace interlude::broker {

using VisitPointer = std::shared_ptr<Visit>;

/// The links of one server that are before the user or open in their browser.
class Visits {
 public:
  Visits(const Profile& profile, const Launcher& launcher)
      : profile_(profile), launcher_(launcher) {}

  /// Fails if the link is blocked.
  Result<Destination> judge(const mcp::LinkDemand& demand) const;
  /// Puts the link to the user, unless it was caught before and is already being shown.
  Result<VisitPointer> open(Destination destination, const mcp::LinkDemand& demand);

  /// One that a refusal for `page` can share, other than those in `except`. It is live, or it was
  /// completed after `since`, while the refusal was on its way.
  VisitPointer find(const std::string& page, uint64_t since,
                    const std::vector<VisitPointer>& except) const;

  /// The live one that shows this very link, if any.
  VisitPointer showing(const std::string& url) const;
  /// Of the live ones whose link was caught.
  VisitPointer newest_caught(const Callback<bool(const Visit&)>& fits) const;
  /// When the user last said no to a caught link, by Services::next_number.
  uint64_t declined_at() const { return declined_at_; }

  /// The live ones that answer to this id.
  std::vector<VisitPointer> with_id(const std::string& id) const;
  /// The session has ended, and consent with it.
  void lose_all();

 private:
  void take_down(Visit& visit);

  const Profile& profile_;
  const Launcher& launcher_;
  std::vector<VisitPointer> live_;
  std::deque<VisitPointer> just_completed_;
  uint64_t declined_at_ = 0;
};

}  // namespace interlude::broker
