#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "eval/step.hpp"
#include "read/step_reader.hpp"

namespace specimen {

/// Finds the calls that an operation accepts. Objects, enumeration literals and Booleans are enumerated, and each
/// conjunct of a precondition prunes as soon as its arguments are chosen. For the other, wide, arguments it tries the
/// values that the conditions compare them with, and only then asks the solver, whose answers it remembers.
class CallFinder {
 public:
  /// Up to so many acceptable calls; fewer only if there are no more among the values that it tries.
  using Solve = std::function<std::vector<Call>(const OpenCall&, std::size_t most)>;

  struct Found {
    std::vector<Call> calls;
    bool mayBeMore = false;  ///< Of fewer calls than were asked for: not all values of some argument were ruled out.
  };

  /// Up to `most` calls that fill in the open arguments.
  Found find(Evaluator& state, const OpenCall& open, std::size_t most, const Solve& solve);

 private:
  /// What the conditions on wide arguments depend on, apart from those.
  struct Inputs {
    std::vector<const Expr*> conditions;
    std::vector<const Expr*> parts;
    bool areAll = true;  ///< False if the conditions read the state through a wide argument.
  };

  struct Answer {
    std::vector<Call> calls;  ///< Only their wide arguments carry over to another state.
    std::size_t asked = 0;
  };

  struct Plan {
    std::vector<Slot> narrow;
    std::vector<Slot> wide;
    std::vector<std::vector<const Expr*>> checks;  ///< By the number of narrow arguments that they need.
    Inputs inputs;
    std::unordered_map<Value, Answer, ValueHash> answers;  ///< By the values of the inputs.
  };

  class Search;

  Plan& planFor(const Model& model, OperationId operation);

  std::map<OperationId, Plan> plans_;
};

}  // namespace specimen
