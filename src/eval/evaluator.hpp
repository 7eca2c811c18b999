#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/control.hpp"
#include "model/object_model.hpp"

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
  bool holds(InvariantId invariant);
  /// Stored or computed.
  std::vector<Link> links(AssociationId association);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace specimen
