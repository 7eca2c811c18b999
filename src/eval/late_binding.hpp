#pragma once

#include <span>
#include <vector>

#include "model/ocl/expr.hpp"

namespace specimen {

/// What an Evaluation asks of a dialect that has no types before the run, as ATL has none. Such expressions may have
/// effects, so nothing is remembered of them, and their loops visit every element. Each function may throw to end the
/// run.
class LateBinding {
 public:
  LateBinding() = default;
  LateBinding(const LateBinding&) = delete;
  LateBinding& operator=(const LateBinding&) = delete;
  virtual ~LateBinding() = default;

  /// The value of a `node::Dynamic`.
  virtual Value send(const Expr& expr, std::span<const Value> operands) = 0;
  /// The value of a loop's source, as an ordered collection.
  virtual Value elementsOf(const Expr& source, std::vector<Value>& frame) = 0;
  /// The Sequence of the elements for which the condition is true, if an index shows that to evaluate it for all would
  /// neither fail nor have an effect. Otherwise null.
  virtual Value matching(const Expr& condition, Slot slot, const Value& elements, std::vector<Value>& frame) = 0;
  /// Fails unless the condition's value is true or false.
  virtual bool truthOf(const Expr& condition, const Value& value) = 0;
  /// Fails unless the two values of the key have an order.
  virtual bool isBefore(const Expr& key, const Value& left, const Value& right) = 0;
};

}  // namespace specimen
