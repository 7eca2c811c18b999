#pragma once

#include <vector>

#include "jobs/transformation/sides.hpp"

namespace specimen {

/// Boolean terms that tell sources apart, each named by a sentence: for each class, that it has objects; for each end,
/// that it is empty, single or many somewhere; for each Boolean and enum value, that it occurs; for each attribute that
/// the correspondence reads, that a value repeats; for each of its atomic conditions, that it holds and that it
/// fails; and for each ordered end or attribute, that it is not sorted upwards, and not downwards, by some key.
std::vector<Term> deriveTerms(const Model& model, const Sides& sides);

}  // namespace specimen
