#pragma once

#include "engine/optimise/populate.hpp"

namespace specimen {

/// Whether even one object of each class, with all their links, makes too large a formula.
bool isTooLargeToPopulateAtOnce(const Demands& demands);

/// Gives objects to the classes that `population` leaves empty, a few classes at a time, and unites the parts with it.
/// It is kept current, since the work may be stopped.
void populateInParts(const Demands& demands, const SearchOptions& options, Population& population);

/// A valid object model with objects of a few classes, if one is found soon.
std::optional<ObjectModel> anyPart(const Demands& demands, const SearchOptions& options);

}  // namespace specimen
