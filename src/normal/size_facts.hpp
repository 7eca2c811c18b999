#pragma once

#include "normal/facts.hpp"

namespace specimen {

/// The variables that range over all objects of a class.
using Universals = std::map<Slot, ClassId>;

/// The classes of all but one of the variables.
std::vector<ClassId> classesBesides(const Universals& universals, std::optional<Slot> variable);

/// Adds what follows if the condition, which is no conjunction, is true for all values of the variables.
void addSizes(const Model& model, const Expr& condition, const Universals& universals, Sizes& sizes);

}  // namespace specimen
