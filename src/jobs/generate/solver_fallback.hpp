#pragma once

#include <set>

#include "jobs/generate/order.hpp"

/// What the solver and the proofs can say, within a budget, where the local search has given up. Each problem is one
/// of `problemFor`. All throw Stopped.
namespace specimen {

/// Why there is no object model of any size in which the quotas' classes have objects, if that can be proved.
std::optional<Conflict> conflictAtAnySize(Problem problem, const std::vector<Quota>& quotas,
                                          const SearchOptions& options);

/// Those of the classes under the unmet rules that are proved to have no objects in any object model.
std::set<ClassId> deadClassesUnder(const Demands& demands, const LocalResult& failed, const Control& control);

/// Either, or neither.
struct SolverAnswer {
  std::optional<ObjectModel> objects;  ///< The evaluator has not checked it yet.
  std::optional<Conflict> conflict;
};

/// With exactly the quotas. Only few objects are searched for, first those of the census.
SolverAnswer askSolver(Problem problem, const std::vector<Quota>& quotas, const Census& census,
                       const SearchOptions& options);

}  // namespace specimen
