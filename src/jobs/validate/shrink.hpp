#pragma once

#include <functional>

#include "jobs/transformation/transformation.hpp"

namespace specimen {

/// Takes objects and links out of a well-formed source, with the objects that cannot do without them, for as long as
/// `stillFails` accepts what is left. It is offered only well-formed sources that are not empty, and a limited number.
/// The last that it accepted is the result.
void shrinkSource(const Transformation& transformation, ObjectModel source, const Control& control,
                  const std::function<bool(const ObjectModel&)>& stillFails);

}  // namespace specimen
