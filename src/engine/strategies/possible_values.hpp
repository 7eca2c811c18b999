#pragma once

#include <optional>

#include "ground/space/domain.hpp"

namespace specimen {

/// Every value that a Boolean or enum term may have, as far as its form tells. Other terms have too many to list.
std::optional<Domain> possibleValues(const Demands& demands, const Relaxation& relaxation, const Expr& term);

}  // namespace specimen
