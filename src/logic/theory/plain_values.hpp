#pragma once

#include "logic/theory/slice_solver.hpp"

/// Changes a solution of some assertions, which goes on being one, to values that a person would write.
namespace specimen {

/// Letters rather than the blanks and signs that a solver happens on.
void makeStringsPlain(const Terms& terms, std::span<const Assertion> assertions, Valuation& values);

/// The `plain` value of each variable, or else few decimal places: 19.99 rather than 1999/101.
void makeNumbersPlain(Z3Session& session, const Terms& terms, std::span<const Assertion> assertions,
                      const Valuation& plain, Valuation& values, Effort& budget);

/// Gives a string another value of the same form. It starts with the `attempt`th, and counts those that it tries.
bool vary(const Terms& terms, std::span<const Assertion> assertions, std::uint32_t variable, Valuation& values,
          std::size_t& attempt);

}  // namespace specimen
