#pragma once

#include <optional>
#include <span>

#include "engine/outcome.hpp"
#include "ground/space/problem.hpp"
#include "model/objects/trace.hpp"

/// What the solver chooses for one step from a concrete state, which is the problem's given one. The evaluator checks
/// every answer. Both throw Stopped.
namespace specimen {

struct AcceptableCalls {
  std::vector<Call> calls;  ///< The plainest first.
  bool hasMore = false;
  std::string undecided;  ///< Why there may be calls that were not found.
};

/// Up to `most` calls that the preconditions and state machines accept. An argument takes any value, whatever the
/// bounds say. A value in `fixed`, receiver first, is the only one of its argument.
AcceptableCalls acceptableCalls(const Problem& now, OperationId operation, std::size_t most,
                                const SearchOptions& options, std::span<const std::optional<Value>> fixed = {});

struct Successor {
  std::optional<ObjectModel> state;  ///< Empty if no state meets the postconditions, or if that is undecided.
  Value result;
  std::string undecided;
};

/// The least change that meets the postconditions of an accepted call without a body: one that keeps the invariants
/// too, if a least one does. The objects that stay keep their ids, and no state machine is moved.
Successor nextState(const Problem& now, const Call& call, const SearchOptions& options);

}  // namespace specimen
