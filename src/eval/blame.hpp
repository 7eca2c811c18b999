#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/control.hpp"
#include "model/objects/object_model.hpp"

namespace specimen {

/// One step on the way from a violated invariant to what makes it false: a sub-expression with its value, or else the
/// values of some variables, under which its causes hold. Long texts and values are cut.
struct Blame {
  Span span;
  std::string expression;             ///< On one line. Empty if the step binds variables.
  std::string value;                  ///< As USE prints it.
  std::vector<std::string> bindings;  ///< Each is "name = value", or the value alone of an implicit iterator.
  std::string note;                   ///< What the value does not tell: "none of the 3 will do".
  std::vector<Blame> causes;
};

/// For each of the first few objects, or combinations, that violate the invariant: a step that binds them.
/// What lies past a limit is left out. Throws Stopped. `violators` saves looking for them, if it has them all.
std::vector<Blame> blameFor(const ObjectModel& objects, InvariantId invariant, const Control& control,
                            std::span<const ObjectId> violators = {});

}  // namespace specimen
