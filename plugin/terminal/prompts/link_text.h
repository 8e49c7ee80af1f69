#pragma once

#include "link/policy.h"
#include "terminal/screen/page.h"

namespace interlude::terminal {

/// Where the link leads with its domain singled out, then what was found, then the whole link.
void describe_link(Page& page, const link::Judgement& judgement);
void describe_findings(Page& page, const link::Judgement& judgement);

}  // namespace interlude::terminal
