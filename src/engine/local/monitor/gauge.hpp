#pragma once

#include "engine/local/monitor/working_state.hpp"
#include "eval/evaluation.hpp"

namespace specimen {

/// Evaluates in a working state, and measures how far a condition is from being true.
class Gauge {
 public:
  Gauge(WorkingState& state, const Control& control) : state_(state), budget_(control), evaluation_(state, budget_) {}

  /// From here on, all that is needed is read anew, and the state's log has just that.
  void restart();
  /// The expression must outlive this. Throws LimitReached.
  Value evaluate(const Expr& expr, Frame& frame);
  /// 0 if the condition is true. Otherwise at least 1, and the less the nearer it is, so that a search can get there in
  /// steps: about the number of objects that stand in the way.
  double shortfall(const Expr& condition, Frame& frame);
  /// The evaluations so far, with their reads and their steps.
  std::uint64_t work() const { return work_ + state_.reads().size() + budget_.spent() / 2; }

 private:
  double distance(const Expr& condition, Frame& frame);
  double distanceOfLoop(const Expr& loop, Frame& frame);
  double distanceOfTest(const Expr& test, Frame& frame);

  WorkingState& state_;
  Budget budget_;
  Evaluation evaluation_;
  std::uint64_t version_ = 0;
  std::uint64_t work_ = 0;
};

/// Those of a collection; none of any other value.
inline std::span<const Value> elementsOf(const Value& value) {
  return value.asCollection() != nullptr ? std::span<const Value>(value.asCollection()->elements)
                                         : std::span<const Value>();
}

/// Whether the value is the element, or a collection that has it.
bool isOrHolds(const Value& value, const Value& element);

}  // namespace specimen
