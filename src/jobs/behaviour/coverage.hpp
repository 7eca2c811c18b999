#pragma once

#include <set>
#include <utility>
#include <vector>

#include "eval/evaluator.hpp"
#include "model/objects/trace.hpp"

namespace specimen {

/// A part of a precondition that `and`, `or`, `xor`, `implies` and `not` do not divide. The arcs of a net have none.
struct PreconditionPart {
  OperationId operation;
  const Condition* precondition = nullptr;
  const Expr* expr = nullptr;  ///< In the frame of the call's arguments.
  /// Whether some call, accepted or refused, made it true, and whether one made it false or undefined.
  bool wasTrue = false;
  bool wasNotTrue = false;
};

/// How much of a model's behaviour some traces exercise. The model must outlive it.
struct Coverage {
  std::vector<OperationId> operations;  ///< All that a step can call, ascending.
  std::set<OperationId> fired;          ///< Those of which a call had an effect.
  /// Those that had an effect one after the other. A call with a breach between them does not part them.
  std::set<std::pair<OperationId, OperationId>> pairs;
  std::vector<PreconditionPart> parts;

  /// With nothing covered.
  explicit Coverage(const Model& model);

  /// `previous` is the operation of the trace's last step with an effect; this brings it up to date.
  void note(Evaluator& before, const TraceStep& step, std::optional<OperationId>& previous);
  void note(const Trace& trace, const Control& control);
};

}  // namespace specimen
