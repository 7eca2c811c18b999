#pragma once

#include "engine/explain/core.hpp"
#include "jobs/transformation/sides.hpp"
#include "jobs/validate/validation.hpp"

/// Why a frozen source has no completion. The source itself is taken for granted, and so never blamed.
namespace specimen {

/// Fills in the finding's conflict and what wider bounds would do. Returns the conflict's requirements.
Requirements explainNoCompletion(const Demands& demands, const Sides& sides, std::size_t unrolling,
                                 const SearchOptions& options, Finding& finding);

/// Whether a conflict that holds within the bounds rests on none of them.
bool rulesOutAnySize(const Demands& demands, const Sides& sides, const Requirements& conflict,
                     const SearchOptions& options);

/// Whether the conflict of another source also keeps this one from a completion.
bool sharesConflict(const Demands& demands, const Sides& sides, const Requirements& conflict,
                    const SearchOptions& options);

}  // namespace specimen
