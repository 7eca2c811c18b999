#pragma once

#include <span>

#include "logic/circuit.hpp"

namespace specimen {

/// Terms that the variable may equal where these atoms are as the solution has them: those that solve an equation for
/// it, and then those next to the ends of inequalities. Such a term says how a value follows from the others, so it
/// serves in many solutions, where a constant serves in one.
std::vector<TermId> instantiationsFor(Circuit& circuit, TermId variable, std::span<const TermId> atoms,
                                      const Assignment& solution);

}  // namespace specimen
