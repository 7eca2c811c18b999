#pragma once

#include "jobs/generate/order.hpp"

/// What the solver and the proofs can say, within a budget, where the local search fails. Each problem is one
/// of `problemFor`. All throw Stopped.
namespace specimen {

/// Whether a quick proof, without any search, shows that no object model of any size has objects of all these classes.
bool cannotCoexist(const Demands& demands, const std::vector<ClassId>& classes, const Control& control);

/// Why there is no object model of any size in which the quotas' classes have objects, if that can be proved.
std::optional<Conflict> conflictAtAnySize(Problem problem, const std::vector<Quota>& quotas,
                                          const SearchOptions& options);

/// Either, or neither.
struct SolverAnswer {
  std::optional<ObjectModel> objects;  ///< The evaluator has not checked it yet.
  std::optional<Conflict> conflict;
};

/// With exactly the quotas. Only few objects are searched for, first those of the census.
SolverAnswer askSolver(Problem problem, const std::vector<Quota>& quotas, const Census& census,
                       const SearchOptions& options);

}  // namespace specimen
