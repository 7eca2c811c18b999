#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/control.hpp"
#include "model/objects/state_view.hpp"

namespace specimen {

/// Gives expressions their values in one object model, which must not change meanwhile: results are cached.
/// `and`, `or`, `implies` and `if` read from the left and skip what cannot matter. Throws LimitReached and Stopped.
class Evaluator {
 public:
  Evaluator(const ObjectModel& objects, const Control& control);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  ~Evaluator();

  const ObjectModel& objects() const;

  /// `frame` holds the values of slots 0 and up.
  Value evaluate(const Expr& expr, std::span<const Value> frame = {});
  /// The same for an expression that outlives the evaluator, whose indexes and results can so serve the next call.
  Value evaluateLasting(const Expr& expr, std::span<const Value> frame = {});
  bool holds(InvariantId invariant);
  /// The objects of the context for which the body is not true, in printed order; of an existential invariant that
  /// does not hold, all. With several variables, those that occur in such a combination.
  std::vector<ObjectId> violators(InvariantId invariant);
  /// Those of the class and its subclasses, in printed order.
  std::vector<ObjectId> instances(ClassId cls);
  /// One for each link that a navigation follows, as model/navigation.hpp has it.
  std::vector<Partner> partners(EndId from, EndId to, ObjectId source);
  /// Stored or computed.
  std::vector<Link> links(AssociationId association);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace specimen
