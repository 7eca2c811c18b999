#pragma once

#include "ground/grounder.hpp"

/// The rules of the class diagram as logic: the counterparts of eval/violations.hpp. Call them within Grounder::run.
namespace specimen {

Lit multiplicityHolds(Grounder& grounder, EndId end);
/// The same as if the end had this multiplicity.
Lit multiplicityHolds(Grounder& grounder, EndId end, const Multiplicity& multiplicity);
Lit subsettingHolds(Grounder& grounder, EndId end);
Lit noPartIsShared(Circuit& circuit, const SymbolicModel& objects);
/// An edge from each whole to each of its parts.
GuardedGraph partGraphOf(const SymbolicModel& objects);
/// For requiring, not for negating.
Lit noPartContainsItself(Circuit& circuit, const SymbolicModel& objects);

}  // namespace specimen
