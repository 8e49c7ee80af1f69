#pragma once

#include <string>
#include <vector>

#include "terminal/outcome.h"
#include "terminal/screen/page.h"

namespace interlude::terminal {

/// One thing that `doctor` looked at. Its text is safe to show.
struct Check {
  enum class Section { config, server, system };
  enum class Status { ok, warn, fail };

  Section section = Section::system;
  SafeText name;
  Status status = Status::ok;
  /// Unless all is well: the cause, then the remedy.
  SafeText message;
};

/// Fails if any check did. The checks come section by section.
Outcome doctor_report(const std::vector<Check>& checks, Page page, bool as_json);

}  // namespace interlude::terminal
