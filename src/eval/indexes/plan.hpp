#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/model.hpp"
#include "model/ocl/join.hpp"

namespace specimen {

/// How a search may skip values of one variable.
struct LoopPlan {
  std::vector<Shortcut> shortcuts;
  std::optional<Join> join;
  /// Whether the join's one key is a collection, which must include the probe rather than equal it.
  bool joinsByMember = false;
  /// Set if the join lies in this copy of the condition, which has the values of `let`s and the bodies of queries in
  /// place. It stands for the condition only if all elements, and the variables in `arguments`, are objects.
  std::unique_ptr<const Expr> unfolded;
  std::vector<Slot> arguments;
  /// Set once it has met a limit. It evaluates parts out of turn, so the condition itself may never meet that limit.
  bool isGivenUp = false;
};

/// For skipping the values of the first of `unbound` on which the verdict of `condition` is `idle`.
LoopPlan makePlan(const Model& model, const Expr& condition, std::span<const Slot> unbound, bool idle);

}  // namespace specimen
