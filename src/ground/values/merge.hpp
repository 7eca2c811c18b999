#pragma once

#include <vector>

#include "base/vectors.hpp"
#include "ground/values/sym.hpp"

namespace specimen {

/// Joins cases of which exactly one holds: equal values become one case, and so do numbers in bits, collections of
/// one kind and tuples of one form. That keeps a Sym as small as its type, however many branches led to it.
Sym merge(Circuit& circuit, std::vector<Case> cases);
Sym merge(Circuit& circuit, const std::vector<Guarded<Sym>>& branches);
/// The same where at most one branch holds. Where none does, the result is `otherwise`.
Sym mergeOr(Circuit& circuit, std::vector<Guarded<Sym>> branches, Sym otherwise);
inline Sym mergeOrNull(Circuit& circuit, std::vector<Guarded<Sym>> branches) {
  return mergeOr(circuit, std::move(branches), Sym());
}
Sym choose(Circuit& circuit, Lit condition, const Sym& then, const Sym& otherwise);

/// Merges what `ofCase` makes of each case.
template <class OfCase>
Sym mapCases(Circuit& circuit, const Sym& sym, const OfCase& ofCase) {
  if (sym.cases().size() == 1) return ofCase(sym.cases().front());
  return merge(circuit, mapped(sym.cases(), [&](const Case& each) { return Guarded<Sym>{each.guard, ofCase(each)}; }));
}

}  // namespace specimen
