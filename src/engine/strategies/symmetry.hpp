#pragma once

#include <span>

#include "ground/space/symbolic_model.hpp"

namespace specimen {

/// The classes whose objects some constraint or term may see in the order of their names, or by name.
Table<ClassId, bool> classesWhoseNamesMatter(const Model& model, std::span<const Term> terms);

/// Holds for at least one of any object models that differ only in the names of new objects, and for few of the others.
/// It compares each object model with those that swap two neighbouring slots of a class.
Lit isSymmetryLeader(Circuit& circuit, const SymbolicModel& objects, const Table<ClassId, bool>& namesMatter);

}  // namespace specimen
