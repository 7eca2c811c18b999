#pragma once

#include "model/variant.hpp"
#include "search/refutation.hpp"

/// Proofs, for any size, that no test tells a variant from the original. All throw Stopped.
namespace specimen {

/// Of the tests that meet the requirements. If it is Open, `likelyCounts` may get numbers of objects to try.
Standing standingOfVariant(const Demands& demands, const Variant& variant, const Requirements& requirements,
                           ProofEffort effort, const Control& control, ClassCounts* likelyCounts = nullptr);

/// How two expressions are compared.
struct Comparing {
  bool onlyTruth = false;
  /// Whether a variable other than `self` may hold an object that has been destroyed.
  bool mayHoldDestroyed = false;
};

/// Whether they agree in any state whatever. Only the least part in which they differ is looked at, so that it does
/// not matter if the prover cannot follow what surrounds it.
bool agreeAnywhere(const Demands& demands, const Expr& one, const Expr& other, Comparing comparing,
                   const Control& control);

/// Never undefined.
Expr differenceBetween(Expr one, Expr other, bool onlyTruth);

}  // namespace specimen
