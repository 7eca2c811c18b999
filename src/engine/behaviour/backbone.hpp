#pragma once

#include "engine/forall/forall_solver.hpp"
#include "ground/space/symbolic_model.hpp"

namespace specimen {

/// The state after a step, without the objects, links and values that it seems to gain but has in no solution. All
/// later steps are then smaller. The solver must have a solution.
Content withBackboneFixed(Circuit& circuit, ForallSolver& solver, const Content& before, Content after);

}  // namespace specimen
