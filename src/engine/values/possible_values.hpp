#pragma once

#include <optional>

#include "ground/space/domain.hpp"
#include "normal/risk.hpp"

namespace specimen {

/// For a term of OMG's dialect, in the object models that meet what the relaxation keeps. It errs towards risk.
Risk riskOf(const Demands& demands, const Relaxation& relaxation, const Expr& term);

/// Every value that a Boolean or enum term may have, as far as its form tells. Other terms have too many to list.
std::optional<Domain> possibleValues(const Demands& demands, const Relaxation& relaxation, const Expr& term);

}  // namespace specimen
