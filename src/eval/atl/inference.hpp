#pragma once

#include "base/diagnostic.hpp"
#include "eval/atl/execution.hpp"

namespace specimen::atl {

/// Infers types, and finds the classes, features and operations that cannot exist where they are named. ATL does not
/// check declared types, so what rests on one is a warning, and only the rest is an error. The program may lack
/// metamodels, of whose types nothing is then said.
std::vector<Diagnostic> findImpossibleNames(const Program& program, const Control& control);

}  // namespace specimen::atl
