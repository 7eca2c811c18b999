#pragma once

#include "engine/optimise/agreement.hpp"
#include "jobs/transformation/sides.hpp"

namespace specimen {

/// Those of the likenesses to `reference` that are about the objects, values and links of one side.
inline std::vector<Likeness> likenessesOn(Side side, const Sides& sides, Circuit& circuit, const SymbolicModel& objects,
                                          const ObjectModel& reference) {
  std::vector<Likeness> likenesses = likenessesTo(circuit, objects, reference);
  std::erase_if(likenesses, [&](const Likeness& each) {
    const bool isOfObject = each.aspect <= Aspect::Value;
    return side != (isOfObject ? sides.classes[objects.space().slots[each.object].identity->cls]
                               : sides.associations[AssociationId{each.subject}]);
  });
  return likenesses;
}

}  // namespace specimen
