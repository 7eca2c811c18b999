#pragma once

#include "engine/explain/core.hpp"
#include "eval/violations.hpp"
#include "jobs/transformation/transformation.hpp"

/// Checking given objects against the rules of a transformation, as far as its bounds leave them in force.
namespace specimen {

/// With one object of each carrier.
ObjectModel withCarriers(const Sides& sides, ObjectModel objects);

/// What makes a source well formed.
Requirements rulesOfSource(const Demands& demands, const Sides& sides);

/// Empty if the rule is met.
std::vector<Violation> violationsOfRule(const Demands& demands, const Requirement& rule, Evaluator& evaluator);

/// The first of its own side's rules that the source breaks.
std::optional<Cause> faultOfSource(const Transformation& transformation, ObjectModel source, const Control& control);

}  // namespace specimen
