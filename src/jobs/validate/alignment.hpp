#pragma once

#include <functional>

#include "ground/space/symbolic_model.hpp"
#include "jobs/transformation/sides.hpp"

/// Symmetry breaking does not order the values of the theories, so a second target would come in all its renamings.
/// Instead, each of its objects takes the slot in which the first target has the same values.
namespace specimen {

/// The target classes that have such values, and whose slots may change places. `pinned` gains them.
std::vector<ClassId> classesToAlign(const Sides& sides, const SymbolicModel& objects, Table<ClassId, bool>& pinned);

/// The value that the first target has in a slot, if it has any.
using FirstValue = std::function<std::optional<Sym>(ObjectId, AttributeId)>;

/// Holds for at least one of any object models that differ only in the names of those classes' new objects.
Lit isAligned(Circuit& circuit, const SymbolicModel& objects, std::span<const ClassId> classes,
              const FirstValue& firstValue);

}  // namespace specimen
