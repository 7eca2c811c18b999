#pragma once

#include <map>
#include <optional>
#include <vector>

#include "eval/evaluator.hpp"
#include "ground/problem.hpp"
#include "jobs/scoped_expr.hpp"

namespace specimen {

/// The values that an expression may have once the given object model is completed. It is evaluated over and over,
/// with another choice each time for what is open: the object that a variable stands for, or a missing value.
/// A choice holds throughout one evaluation, so `s.first + s.last` has one value for each `s`.
class PossibleValues {
 public:
  /// What stands in for an attribute that the given object model lacks.
  struct Missing {
    /// The values that it is known to take in this given object; may be empty.
    std::function<std::span<const Value>(ObjectId, AttributeId)> known;
    /// The values that it may take in any object. Without this, the evaluation is abandoned.
    std::function<std::span<const Value>(AttributeId)> guesses;
  };

  struct Found {
    Value value;
    std::optional<ObjectId> holder;  ///< The given object that `receiver` stands for, if this evaluation settles it.
    std::vector<std::pair<AttributeId, std::size_t>> guesses;  ///< Those it rests on, by their positions.
  };

  PossibleValues(const Problem& problem, const Control& control);

  /// The most evaluations that are made of one expression, with one set of guesses.
  std::size_t budget() const;

  /// Returns false if some evaluation was abandoned for want of a value or a link.
  bool enumerate(const ScopedExpr& expr, const ScopedExpr& receiver, const Missing& missing,
                 const std::function<void(const Found&)>& onValue);

 private:
  class Evaluation;

  const std::vector<Value>& objectsOf(ClassId cls);
  const Expr& withOperandsInSlots(const Expr& expr);

  const Problem& problem_;
  const Control& control_;
  Evaluator evaluator_;
  std::map<ClassId, std::vector<Value>> objects_;
  std::map<const Expr*, Expr> steps_;
};

}  // namespace specimen
