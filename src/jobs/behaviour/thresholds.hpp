#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "eval/evaluator.hpp"

namespace specimen {

/// Where conditions on some open arguments change their answer, the other arguments being given. If each comparison
/// is linear in one open number, or tests one open string for equality, then a value from each stretch between those
/// points decides the conditions for all values.
class Thresholds {
 public:
  /// The values of the `open` slots in `arguments` do not count.
  Thresholds(Evaluator& state, std::vector<Value> arguments, std::span<const Slot> open);

  void add(const Expr& condition);

  /// Whether the combinations of `samples` stand for all values.
  bool areComplete() const { return areComplete_; }
  std::vector<Value> samples(Slot slot, const Type& type) const;

 private:
  /// `slope` times an open argument, or times its size, plus `offset`.
  struct Line {
    std::optional<std::pair<Slot, bool>> variable;  ///< With whether it is the size.
    Number slope;
    Number offset;
  };

  bool isKnown(const Expr& expr) const;
  Value valueOf(const Expr& expr) { return state_.evaluateLasting(expr, frame_); }
  std::optional<Slot> openSlotOf(const Expr& expr) const;
  std::optional<Line> lineOf(const Expr& expr);
  std::optional<Line> sumOf(const Expr& left, const Expr& right, const Number& sign);
  void addEqualValue(Slot slot, const Value& value);
  bool addComparison(const Expr& expr);

  Evaluator& state_;
  std::vector<Value> frame_;
  std::set<Slot> open_;
  std::map<std::pair<Slot, bool>, std::set<Number>> points_;
  std::map<Slot, std::set<Value>> equalValues_;
  bool areComplete_ = true;
};

}  // namespace specimen
