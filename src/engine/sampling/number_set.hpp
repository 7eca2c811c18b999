#pragma once

#include <optional>
#include <vector>

#include "engine/sampling/interval.hpp"
#include "engine/sampling/own_constraints.hpp"
#include "ground/space/domain.hpp"

namespace specimen {

/// The origin, and each number that is a whole number of steps from it.
struct Lattice {
  Number origin;
  Number step = 1;  ///< Positive.

  bool contains(const Number& number) const { return ((number - origin) / step).isWhole(); }
  Number firstWithin(const Interval::Bound& lower) const;
  Number lastWithin(const Interval::Bound& upper) const;
};

/// The numbers of an interval that are on the lattice, if there is one. Its ends are then among them.
struct Stretch {
  Interval interval;
  std::optional<Lattice> lattice;

  bool contains(const Number& number) const {
    return interval.contains(number) && (!lattice || lattice->contains(number));
  }
};

/// A union of stretches, none of which is empty.
using NumberSet = std::vector<Stretch>;

/// Nothing if they share no number.
std::optional<Stretch> commonPart(const Stretch& one, const Stretch& other);
NumberSet commonPart(const NumberSet& one, const NumberSet& other);
/// The least interval that holds a set which is not empty.
Interval hullOf(const NumberSet& set);

NumberSet numbersOf(const Domain& domain);
/// The values of the subject for which the conditions may be true, or more.
NumberSet numbersAllowedBy(const Conditions& conditions, const IsSubject& isSubject);

/// The least and the greatest size of a string or collection for which the conditions may be true.
Multiplicity::Range sizesAllowedBy(const Conditions& conditions);

}  // namespace specimen
