#pragma once

#include "base/control.hpp"
#include "engine/strategies/draft.hpp"

namespace specimen {

/// Reads the invariants as instructions: where one asks for a witness, an equal value or a link, the draft gets it.
/// Then mandatory partners and the objects that `least` counts on are added, and it goes round again.
void chase(const Demands& demands, const Relaxation& relaxation, const ClassCounts& least, Draft& draft,
           const Control& control);

}  // namespace specimen
