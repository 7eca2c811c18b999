#pragma once

#include <functional>

#include "ground/behaviour/snapshot.hpp"

/// Collections for the solver to choose, whose sizes nobody has bounded.
namespace specimen {

/// What the solver chooses from in this context: the domain with that room, or only a finite part of it.
Domain choicesFrom(const RunContext& context, Domain domain);

/// As `anyValueIn`, with the unknown numbers of a Set or a Bag in ascending order. That loses no value, and spares the
/// solver all their permutations.
Guarded<Sym> anyChoiceIn(Circuit& circuit, const SymbolicModel& objects, const Domain& domain);

/// Where the conditions may hold although one value is larger than any that its partial domain has. `isSubject` tells
/// the expressions that give this value, and `isKnown` those whose values depend on no such guess.
Lit mayHoldIfLarger(Grounder& grounder, std::span<const Condition> conditions, const std::vector<Sym>& frame,
                    const Domain& domain, const std::function<bool(const Expr&)>& isSubject,
                    const std::function<bool(const Expr&)>& isKnown);

}  // namespace specimen
