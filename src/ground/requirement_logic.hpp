#pragma once

#include "ground/grounder.hpp"

namespace specimen {

/// Where the requirement holds. It is for requiring or assuming, not for negating. What the space was built from
/// folds to true, so searching and explaining use the same rules.
Unrolled<Lit> literalOf(Grounder& grounder, const Requirement& requirement);

/// Where the class and its subclasses have at most so many objects together, which may be `unlimited`.
Lit totalFits(Circuit& circuit, const SymbolicModel& objects, ClassId cls, std::int64_t most);

}  // namespace specimen
