#pragma once

#include "ground/grounder.hpp"

namespace specimen {

/// Where the requirement holds. It is for requiring or assuming, not for negating. What the space was built from
/// folds to true, so searching and explaining use the same rules.
Unrolled<Lit> literalOf(Grounder& grounder, const Requirement& requirement);

}  // namespace specimen
