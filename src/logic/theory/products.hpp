#pragma once

#include <z3++.h>

#include <deque>

#include "logic/term.hpp"

namespace specimen {

/// Assumptions that narrow a search, of which the first is in force. One that is blamed gives way to the next.
using Guesses = std::deque<z3::expr>;

/// A product of two unknowns, solved by incremental linearisation: it is an unknown of its own, and each model that
/// gets it wrong brings linear lemmas, and the guess that one factor keeps its value.
struct Product {
  z3::expr value;
  z3::expr left;
  z3::expr right;  ///< The factor to keep first.
  Guesses guesses;

  /// Says whether the model has it wrong.
  bool refine(z3::solver& solver, const z3::model& model);
};

/// The nearest multiple of 10^-places.
Number roundedTo(const Number& number, int places);

}  // namespace specimen
