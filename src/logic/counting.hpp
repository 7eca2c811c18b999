#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "logic/word.hpp"

/// Cardinality constraints: how many of some literals hold. Repeated literals count repeatedly.
namespace specimen {

Lit atLeast(Circuit& circuit, std::span<const Lit> lits, std::int64_t count);
Lit atMost(Circuit& circuit, std::span<const Lit> lits, std::int64_t count);
Lit exactly(Circuit& circuit, std::span<const Lit> lits, std::int64_t count);

/// The count in unary, up to `limit` digits: digit k holds where more than k of the literals do.
std::vector<Lit> unaryCount(Circuit& circuit, std::span<const Lit> lits, std::size_t limit);
Word binaryCount(Circuit& circuit, std::span<const Lit> lits);

}  // namespace specimen
