#pragma once

#include "ground/requirement.hpp"

namespace specimen {

/// The undefined values that an expression may have.
struct Risk {
  bool null = false;
  bool invalid = false;
  bool nullElement = false;

  bool undefined() const { return null || invalid; }
};

/// For a term of OMG's dialect, in the object models that meet what the relaxation keeps. It errs towards risk.
Risk riskOf(const Demands& demands, const Relaxation& relaxation, const Expr& term);

}  // namespace specimen
