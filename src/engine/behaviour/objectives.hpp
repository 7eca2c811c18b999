#pragma once

#include "engine/behaviour/find_traces.hpp"

/// What traces are sought for. Whatever is passed here must outlive the objective.
namespace specimen::objective {

/// A state in which the expression, which has no free variables, is true.
Objective stateWhere(const Expr& target, const Control& control);
/// An accepted call with a breach. One without a body has it if no least change keeps the invariants.
Objective fault();
/// A state that accepts no call. `fireableIn` is the judge of that.
Objective deadlock(std::function<Fireable(const ObjectModel&)> fireableIn);

/// A call that has an effect, perhaps right after one of `previous`.
Objective effectOf(OperationId operation, std::optional<OperationId> previous = {});

struct ConditionObjective {
  OperationId operation;
  const Condition* precondition = nullptr;
  const Expr* part = nullptr;  ///< Reached from the precondition through connectives alone.
  bool isTrue = false;         ///< If not, it is false or undefined.
  bool decides = false;        ///< Whether the call would go the other way, were the part's truth the opposite.
};
/// A call that has an effect or is refused, in which a part of a precondition has this truth.
Objective truthOf(const ConditionObjective& wanted, const Control& control);

}  // namespace specimen::objective
