#pragma once

#include <vector>

#include "model/model.hpp"

namespace specimen {

/// The lists of attributes that some invariant compares across all objects of a class, most likely to keep them
/// unique. It is a guess, fit only for narrowing a space.
std::vector<std::vector<AttributeId>> likelyKeys(const Model& model);

}  // namespace specimen
