#pragma once

#include <optional>
#include <vector>

#include "model/model.hpp"

/// What a condition asks for, whichever way it is phrased. It serves guesses, so undefined values are left aside.
namespace specimen {

/// That a condition has this truth value.
struct Claim {
  const Expr* condition = nullptr;
  bool truth = true;
};

/// The claims that together make this one: through `not`, a true `and`, a false `or` and a false `implies`.
std::vector<Claim> claimsOf(const Expr& condition, bool truth);
/// Whether it says that its two operands are equal.
bool isEquation(const Claim& claim);

/// That a collection or value has nothing or something. A quantifier has the elements that would decide it.
struct Occupancy {
  const Expr* of = nullptr;
  bool isEmpty = false;
};

std::optional<Occupancy> occupancyOf(const Expr& condition, bool truth);

/// Without casts, and changes of the kind of collection.
const Expr& withoutConversions(const Expr& expr);

/// With each call of a query that no class overrides replaced by its body, to a depth of a few calls.
Expr withQueriesInlined(const Model& model, const Expr& expr);

}  // namespace specimen
