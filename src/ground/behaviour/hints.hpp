#pragma once

#include <functional>

#include "ground/behaviour/snapshot.hpp"

namespace specimen {

/// A value that a condition compares something with, and so one that it may have to take, whatever its domain is.
struct Hint {
  const Expr* target = nullptr;  ///< A variable or an attribute.

  Sym object;  ///< That has the attribute.
  Sym value;   ///< At which both sides are equal or, for an inequality, perhaps a whole step from there.
};

/// Visits the hints of a condition from left to right, once for each element of the loops around them. Each is
/// grounded by what `present` gives at that time, and with `frame` as it is then. `source` has all that its value
/// depends on.
void forEachHint(const Model& model, const Expr& condition, const std::vector<Sym>& frame,
                 const std::function<Grounder&()>& present,
                 const std::function<bool(const Expr& target, const Expr& source)>& isWanted,
                 const std::function<void(const Hint&)>& visit);

/// Literals that make the value plainer, the weightiest first: early cases, small positive numbers, few elements.
void addPlainness(Circuit& circuit, const Sym& value, std::vector<Lit>& soft);

}  // namespace specimen
