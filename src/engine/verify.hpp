#pragma once

#include <span>
#include <vector>

#include "engine/outcome.hpp"
#include "eval/evaluator.hpp"
#include "ground/space/requirement.hpp"

namespace specimen {

class Attempt;

/// Whether an object model, with the ids of the problem's given objects, meets one requirement. It asks the evaluator
/// and shares nothing with the grounder but the domains.
bool isMet(const Demands& demands, const Requirement& requirement, Evaluator& evaluator);

/// The re-check of every object model that the solver finds. Throws InternalError unless it meets these requirements,
/// and gives the terms these values.
void verify(const Demands& demands, const Requirements& requirements, const ObjectModel& objects,
            const SearchOptions& options, std::span<const Term> terms = {}, std::span<const Value> values = {});

/// The attempt's solution, once it is verified against all that its problem requires.
ObjectModel checkedSolution(const Attempt& attempt, const SearchOptions& options);
/// The same against some of that, and a goal that must be true.
ObjectModel checkedSolution(const Attempt& attempt, const Requirements& requirements, const SearchOptions& options,
                            const Term* goal = nullptr);

}  // namespace specimen
