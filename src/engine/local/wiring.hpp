#pragma once

#include "engine/local/moves/linker.hpp"

namespace specimen {

/// The stored associations, those first that leave the least choice: later ones are then chosen to fit them.
std::vector<AssociationId> wiringOrder(const Model& model);

/// Gives the association its first links, at random and in varied numbers, blind to the invariants. Some objects may be
/// left with too few. False if an object of its association class could not be given a link.
bool wire(LocalContext& context, Linker& linker, AssociationId association);

}  // namespace specimen
