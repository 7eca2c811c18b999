#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ground/problem.hpp"
#include "search/outcome.hpp"

namespace specimen {

struct EquivalenceClass {
  std::vector<Value> values;  ///< One a term.
  ObjectModel representative;
};

/// Values that no object model has together: one entry a term, empty where any value will do.
using Combination = std::vector<std::optional<Value>>;

struct Classification {
  Outcome outcome;
  std::vector<EquivalenceClass> classes;  ///< Sorted by their values.
  /// If the search was exhaustive: covers every missing combination of the Boolean and enum terms' defined values.
  std::vector<Combination> impossible;
};

/// Making a representative small and plain takes longer than finding it.
enum class Representatives { Polished, AsFound };

class Attempt;
class Demands;

/// The class of the attempt's solution, checked by the evaluator.
EquivalenceClass classOfSolution(const Demands& demands, Attempt& attempt, std::span<const Term> terms,
                                 const SearchOptions& options,
                                 Representatives representatives = Representatives::Polished);

/// One object model for each equivalence class of the terms. Those found are kept when the search is stopped.
Classification classify(const Problem& problem, std::span<const Term> terms, const SearchOptions& options,
                        const std::function<void(const EquivalenceClass&)>& onClass = {},
                        Representatives representatives = Representatives::Polished);

}  // namespace specimen
