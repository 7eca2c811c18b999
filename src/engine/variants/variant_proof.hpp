#pragma once

#include "engine/refutation.hpp"
#include "model/variant.hpp"

/// Proofs, for any size, that no test tells a variant from the original. All throw Stopped.
namespace specimen {

/// Of the tests that meet the requirements. With the least effort, an invariant is compared only object by object.
/// If it is Open, `likelyCounts` may get numbers of objects to try.
Standing standingOfVariant(const Demands& demands, const Variant& variant, const Requirements& requirements,
                           ProofEffort effort, const Control& control, ClassCounts* likelyCounts = nullptr);

/// The requirements that are likely to matter to such a proof, with none of the user's bounds on sizes or values. Each
/// other one would only make it assume more objects.
Requirements bearingOn(const Demands& demands, const Variant& variant, Requirements requirements);

/// How two expressions are compared.
struct Comparing {
  bool onlyTruth = false;
  /// Whether a variable other than `self` may hold an object that has been destroyed.
  bool mayHoldDestroyed = false;
};

/// Whether they agree in any state whatever. Only the least part in which they differ is looked at, and the least
/// condition around it, so it does not matter if the prover cannot follow the rest.
bool agreeAnywhere(const Demands& demands, const Expr& one, const Expr& other, Comparing comparing,
                   const Control& control);

/// Conditions that are never undefined, of which one is true wherever the two differ. A proof takes them one at a time,
/// since a solver that may switch between them keeps asking for new instances.
std::vector<Expr> waysToDiffer(const Expr& one, const Expr& other, bool onlyTruth);

}  // namespace specimen
