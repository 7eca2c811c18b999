#pragma once

#include <set>
#include <span>

#include "base/control.hpp"
#include "ground/space/space.hpp"

namespace specimen {

/// Whether any object model, whatever its size, meets the requirements and makes the goals true.
struct ProofQuestion {
  Requirements requirements;
  std::vector<const Expr*> goals;
  std::set<const Expr*> loosened;  ///< As in a Relaxation.
  bool isDeep = false;             ///< Whether it is worth many rounds.
};

struct ProofResult {
  bool isRefuted = false;
  /// If not: numbers of objects that an object model is likely to need.
  ClassCounts counts;
};

/// Assumes objects that witness the question, and unfolds the requirements on their neighbourhood for some rounds.
/// Throws Stopped.
ProofResult proveForAnySize(const Demands& demands, const ProofQuestion& question, const Control& control);

}  // namespace specimen
