#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/suite/suite.hpp"

/// What each constraint says of an object model, under the names by which suites record it.
namespace specimen {

/// Of `invariant`, `end` and `association`, only the one that the kind calls for has a meaning.
struct Constraint {
  ViolationKind kind = ViolationKind::Invariant;
  std::string name;  ///< No other constraint of the model has it.
  Span span;
  InvariantId invariant;
  EndId end;
  AssociationId association;  ///< Of an aggregation or composition.
};

/// Those that some object model could violate: the structure first, then the invariants.
std::vector<Constraint> constraintsOf(const Model& model);
/// "Association::role", and with " multiplicity" after it if an invariant has that name.
std::string multiplicityName(const Model& model, EndId end);
/// "Class::operation::condition"
std::string nameOf(const Model& model, OperationId operation, const Condition& condition);

using ConstraintFilter = std::function<bool(const Constraint&)>;

/// One for each constraint that `counts`, or for all. Throws Stopped.
std::vector<ConstraintVerdict> verdictsOf(const ObjectModel& objects, const Control& control,
                                          const ConstraintFilter& counts = {});

}  // namespace specimen
