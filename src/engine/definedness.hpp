#pragma once

#include "ground/space/requirement.hpp"
#include "normal/risk.hpp"

namespace specimen {

/// For a term of OMG's dialect, in the object models that meet what the relaxation keeps. It errs towards risk.
Risk riskOf(const Demands& demands, const Relaxation& relaxation, const Expr& term);

}  // namespace specimen
