#pragma once

#include <map>
#include <set>

#include "logic/circuit.hpp"

namespace specimen {

struct SolvedTerms {
  /// By the number of an unknown: a term without choices, over the known variables alone.
  std::map<std::uint32_t, TermId> terms;
  /// A solution of the formula in which each unknown has the value of its term.
  Assignment solution;
};

/// Generalises one solution of the formula: solves the equations and inequalities that it rests on for the unknown
/// variables, as `y - 5 = x` gives `x + 5` for y. The terms are a guess at what serves for other known values too.
SolvedTerms solveFor(Circuit& circuit, Lit formula, const Assignment& solution, const std::set<std::uint32_t>& unknown,
                     const std::set<std::uint32_t>& known);

}  // namespace specimen
