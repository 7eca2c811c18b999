#pragma once

#include "engine/refutation.hpp"

namespace specimen {

/// The proof, for any size and value, that `variant` accepts each valid state and that each call goes there as in the
/// original. It has the same declarations. If `changed` is set, nothing else differs.
/// If it is Open, `likelyCounts` may get numbers of objects to try. Throws Stopped.
Standing standingOfSteps(const Demands& demands, const Model& variant, std::optional<OperationId> changed,
                         ProofEffort effort, const Control& control, ClassCounts* likelyCounts = nullptr);

}  // namespace specimen
