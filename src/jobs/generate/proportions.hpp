#pragma once

#include "jobs/generate/order.hpp"
#include "normal/facts.hpp"

/// The numbers of objects that would look natural, whether or not the constraints allow them.
namespace specimen {

/// Of exact classes, given objects included.
using Proportions = Table<ClassId, double>;

/// For each end of the stored binary associations: its multiplicity, narrowed by what the invariants say of its size.
std::vector<PartnerBound> partnerBoundsOf(const Demands& demands);

/// The "many" side of an association has a few times the objects of its "one" side, unless a sample says otherwise.
Proportions naturalProportions(const Demands& demands, const std::vector<Quota>& quotas, const ClassCounts& sample);

/// Scales the classes that are not settled, so that each quota's classes add up to its count.
void scaleToQuotas(Proportions& counts, const std::vector<Quota>& quotas, Table<ClassId, bool> isSettled);

}  // namespace specimen
