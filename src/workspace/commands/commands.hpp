#pragma once

#include "workspace/run.hpp"

/// Each reads its inputs, does its job and delivers the report, even one cut short by a limit. They throw InputError.
namespace specimen {

void answer(Run& run, const question::Check& asked);
void answer(Run& run, const question::Eval& asked);
void answer(Run& run, const question::Find& asked);
void answer(Run& run, const question::Complete& asked);
void answer(Run& run, const question::Generate& asked);
void answer(Run& run, const question::Classify& asked);
void answer(Run& run, const question::Analyze& asked);
void answer(Run& run, const question::BoundsFile& asked);
void answer(Run& run, const question::Validate& asked);
void answer(Run& run, const question::Test& asked);
void answer(Run& run, const question::Mutate& asked);
void answer(Run& run, const question::Simulate& asked);
void answer(Run& run, const question::Draw& asked);
void answer(Run& run, const question::Transform& asked);

/// `check`, of an ATL file.
void checkAtl(Run& run, const question::AtlFiles& named);

/// The report of a simulation that asks the solver, before anything is found.
ExplorationReport explorationFor(const question::Simulate& asked);

}  // namespace specimen
