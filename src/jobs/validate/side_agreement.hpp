#pragma once

#include "engine/optimise/agreement.hpp"
#include "jobs/transformation/sides.hpp"

namespace specimen {

/// Those of the agreements to `reference` that are about the objects, values and links of one side.
inline std::vector<Agreement> agreementsOn(Side side, const Sides& sides, Circuit& circuit,
                                           const SymbolicModel& objects, const ObjectModel& reference) {
  std::vector<Agreement> agreements = agreementsTo(circuit, objects, reference);
  std::erase_if(agreements, [&](const Agreement& each) {
    const bool isOfObject = each.aspect <= Aspect::Value;
    return side != (isOfObject ? sides.classes[objects.space().slots[each.object].identity->cls]
                               : sides.associations[AssociationId{each.subject}]);
  });
  return agreements;
}

}  // namespace specimen
