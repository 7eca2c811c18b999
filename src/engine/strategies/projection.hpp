#pragma once

#include <span>
#include <vector>

#include "engine/outcome.hpp"
#include "ground/space/requirement.hpp"

namespace specimen {

/// Those of the values that the term has in no object model, as far as the bounds and the multiplicities that it
/// touches show. It grounds all the objects, but no invariant and only the links and values that the term reads, which
/// is a relaxation of the whole space. `allowance` limits the work of grounding.
std::vector<Value> valuesRuledOut(const Demands& demands, Relaxation relaxation, const Term& term,
                                  std::span<const Value> values, std::size_t allowance, const SearchOptions& options);

}  // namespace specimen
