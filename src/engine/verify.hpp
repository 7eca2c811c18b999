#pragma once

#include <span>
#include <vector>

#include "engine/outcome.hpp"
#include "eval/evaluator.hpp"
#include "ground/space/requirement.hpp"

namespace specimen {

/// Whether an object model, with the ids of the problem's given objects, meets one requirement. It asks the evaluator
/// and shares nothing with the grounder but the domains.
bool isMet(const Demands& demands, const Requirement& requirement, Evaluator& evaluator);

/// Throws InternalError unless the object model meets every requirement, and gives the terms these values.
void verify(const Demands& demands, const ObjectModel& objects, const SearchOptions& options,
            std::span<const Term> terms = {}, std::span<const Value> values = {});

}  // namespace specimen
