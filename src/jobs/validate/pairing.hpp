#pragma once

#include <functional>

#include "ground/space/space.hpp"
#include "jobs/transformation/sides.hpp"

/// Moving sources, targets and correspondences from one object model into another.
namespace specimen {

/// The source, and after it the target side of `output`, under its own names as far as those are free. An attribute
/// of the target that holds objects of the source is a trace, and is left unset.
ObjectModel pairedWith(const Sides& sides, const ObjectModel& source, const ObjectModel& output);

/// The same objects under the ids that their names have in the space.
ObjectModel inSpace(const Space& space, const ObjectModel& objects);

/// `pair` with the transformation's objects, links and traces that are in `other`, whose ids extend its own. What
/// stands for a target object that `pair` lacks is left out.
ObjectModel withCorrespondenceOf(const Sides& sides, ObjectModel pair, const ObjectModel& other);

}  // namespace specimen
