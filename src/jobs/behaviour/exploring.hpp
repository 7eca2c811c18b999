#pragma once

#include "engine/behaviour/find_traces.hpp"
#include "jobs/behaviour/explore.hpp"
#include "jobs/behaviour/stepper.hpp"

/// What the jobs of explore.hpp share.
namespace specimen {

/// Throws InputError if the starting state has a breach.
void requireValidStart(const Problem& problem, const Control& control);

/// As `findTraces`, with the simulator as the judge of calls without a body.
FoundTraces findSimulatedTraces(const Problem& problem, std::span<const Objective> objectives, std::size_t steps,
                                ArgumentStyle style, const SearchOptions& options);

/// Without the traces.
Exploration explorationOf(Exploration::Question question, std::size_t steps, const FoundTraces& foundTraces);

/// States what is fireable at each step of each trace. Traces that were found before a stop get that too.
void completeTraces(Exploration& exploration, const Problem& problem, SearchOptions options);

}  // namespace specimen
