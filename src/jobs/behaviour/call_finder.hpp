#pragma once

#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/behaviour/choices.hpp"
#include "eval/statements/step.hpp"
#include "formats/trace/step_reader.hpp"

namespace specimen {

/// Finds the calls that an operation accepts. Objects, enumeration literals and Booleans are enumerated, and each
/// conjunct of a precondition prunes as soon as its arguments are chosen. For the other, wide, arguments it tries the
/// values that the conditions compare them with, and only then asks the solver, whose answers it remembers.
class CallFinder {
 public:
  using Found = AcceptableCalls;
  /// Up to so many acceptable calls.
  using Solve = std::function<Found(const OpenCall&, std::size_t most)>;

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
    Found found;  ///< Only the wide arguments carry over to another state.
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
