#pragma once

#include "interaction/browser.h"
#include "native/platform/children.h"

namespace interlude::native {

/// The Browser port. An opener may be the browser itself, so it is left to outlive us.
class SystemBrowser final : public interaction::Browser {
 public:
  SystemBrowser(Loop& loop, Children& children) : loop_(loop), children_(children) {}

  Handle open(const interaction::ApprovedLink& link, const interaction::Opener& opener,
              Callback<void(Result<>)> done) override;
  Result<SafeText> describe(const interaction::Opener& opener) override;
  bool is_elsewhere(const interaction::Opener& opener) const override;

 private:
  Loop& loop_;
  Children& children_;
};

}  // namespace interlude::native
