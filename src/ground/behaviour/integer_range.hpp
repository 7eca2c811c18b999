#pragma once

#include <optional>

#include "logic/circuit.hpp"

/// Which values of an unknown Integer a formula can tell apart. A few listed ones are far quicker than a theory.
namespace specimen {

struct IntegerRange {
  Number min;
  Number max;  ///< Less than the min if the range is empty.
};

/// A range outside of which the formula is false, whatever all else is. Nothing if none is evident.
/// No gate before `firstGate` depends on the variable.
std::optional<IntegerRange> rangeWhereTrue(const Circuit& circuit, Lit formula, TermId variable,
                                           std::uint32_t firstGate);

/// A range beyond which each atom from `firstGate` on is as it is at the nearer end. Nothing if none is evident.
std::optional<IntegerRange> rangeOfChanges(const Circuit& circuit, TermId variable, std::uint32_t firstGate);

}  // namespace specimen
