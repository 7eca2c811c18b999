#pragma once

#include "engine/behaviour/find_traces.hpp"

/// What traces are sought for. Whatever is passed here must outlive the aim.
namespace specimen::aim {

/// A state in which the expression, which has no free variables, is true.
Aim stateWhere(const Expr& target, const Control& control);
/// An accepted call with a breach. One without a body has it if no least change keeps the invariants.
Aim fault();
/// A state that accepts no call. `fireableIn` is the judge of that.
Aim deadlock(std::function<Fireable(const ObjectModel&)> fireableIn);

/// A call that has an effect, perhaps right after one of `previous`.
Aim effectOf(OperationId operation, std::optional<OperationId> previous = {});

struct PartAim {
  OperationId operation;
  const Condition* precondition = nullptr;
  const Expr* part = nullptr;  ///< Reached from the precondition through connectives alone.
  bool isTrue = false;         ///< If not, it is false or undefined.
  bool decides = false;        ///< Whether the call would go the other way, were the part's truth the opposite.
};
/// A call that has an effect or is refused, in which a part of a precondition has this truth.
Aim truthOf(const PartAim& wanted, const Control& control);

}  // namespace specimen::aim
