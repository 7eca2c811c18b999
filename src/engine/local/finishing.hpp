#pragma once

#include "engine/local/repairer.hpp"

/// What the local search does to a state that is valid. Each step keeps it so.
namespace specimen {

/// Makes or destroys objects until the new ones number `total`, and says whether they do.
bool bringToTotal(LocalContext& context, Linker& linker, Repairer& repairer, std::int64_t total);

/// Gives defined attributes the distributions that the user asked for, through what defines them.
void steerDefinedValues(LocalContext& context, Mover& mover, Repairer& repairer);

/// Gets as near as it can to the user's shares, and then sees to it that no literal is rare without need.
void meetShares(LocalContext& context, Repairer& repairer);

/// Breaks the invariant, and no other requirement, for some objects, and gives those. Empty if it could not.
std::optional<std::vector<ObjectId>> violate(LocalContext& context, Repairer& repairer, InvariantId invariant,
                                             std::int64_t objects);

}  // namespace specimen
