#pragma once

#include <span>

#include "ground/space/symbolic_model.hpp"

namespace specimen {

/// Holds for at least one of any object models that differ only by a swap of Strings which no requirement or term can
/// tell apart. It agrees with `isSymmetryLeader`, so both may be required. Such object models are not isomorphic, so
/// it serves only the question whether there is any. `selectable` has what the space is not built from, but may be
/// required.
Lit usesStringsInOrder(Circuit& circuit, const SymbolicModel& objects, std::span<const Requirement> selectable,
                       std::span<const Term> terms);

}  // namespace specimen
