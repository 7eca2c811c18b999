#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/reason.hpp"
#include "ground/space/problem.hpp"

namespace specimen {

struct EquivalenceClass {
  std::vector<Value> values;  ///< One a term.
  ObjectModel representative;
};

struct Classification {
  Outcome outcome;
  std::vector<EquivalenceClass> classes;  ///< Sorted by their values.
  /// If the search was exhaustive: covers every missing combination of the Boolean and enum terms' defined values.
  std::vector<Combination> impossible;
  std::vector<Reason> reasons;  ///< For the first of those, or all, once they are explained.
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

/// Adds a reason for each impossible combination, until the search is stopped.
void explainImpossible(const Problem& problem, std::span<const Term> terms, const SearchOptions& options,
                       Classification& classification);

/// A few object models in which any two of the Boolean terms hold and fail in each way that they can together. The
/// outcome is exhaustive if it was proved that no further way can occur.
Classification coverPairs(const Problem& problem, std::span<const Term> terms, const SearchOptions& options);

}  // namespace specimen
