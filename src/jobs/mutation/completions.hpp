#pragma once

#include "engine/variants/distinguish.hpp"
#include "jobs/mutation/analysis.hpp"

/// The kill rule for transformations: a source kills a mutant of the correspondence that changes its completions.
namespace specimen {

bool isOfCorrespondence(const Sides& sides, const Model& model, const Site& site);
bool holdsOnlySource(const Sides& sides, const ObjectModel& objects);

/// The targets that may complete the source. A scope bounds them too.
Problem completionsOf(const Transformation& transformation, ObjectModel source);

/// For each variant, whether some target completes the problem's source under just one of it and the original; empty
/// if that could not be decided.
std::vector<std::optional<bool>> completionsDiffer(const Problem& completion, std::span<const Variant* const> variants,
                                                   MiterPlan::Spaces spaces, unsigned effort,
                                                   const SearchOptions& options);

}  // namespace specimen
