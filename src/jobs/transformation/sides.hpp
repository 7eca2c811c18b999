#pragma once

#include <span>
#include <string>

#include "ground/space/requirement.hpp"

namespace specimen {

enum class Side {
  Source,
  Target,
  Transformation,  ///< Of a constraint: it is a part of the correspondence.
  Each,            ///< Of a constraint: it holds of each side alone, as that no part contains itself does.
};

/// How a transformation model falls into its two metamodels and what relates them.
struct Sides {
  Table<ClassId, Side> classes;
  Table<AssociationId, Side> associations;
  Table<InvariantId, Side> invariants;
  /// Classes of the transformation that have invariants and no associations. One object of each puts them in force.
  std::vector<ClassId> carriers;
  /// Classes of the transformation that are parts of a class of one side, or have associations to that side alone.
  std::map<ClassId, Side> strays;
  bool areGrown = true;  ///< False if the sides would have met, so that the named classes were taken as all.
};

/// Each side grows from its named classes along generalisations and associations. Throws InputError.
Sides splitModel(const Model& model, std::span<const std::string> source, std::span<const std::string> target);
/// With the source as the target, and the target as the source.
Sides reversed(Sides sides);

/// The one side whose objects the expression may see, or Transformation, or Each if it sees no objects.
Side sideReadBy(const Model& model, const Sides& sides, const Expr& expr);
Side sideOfType(const Model& model, const Sides& sides, const Type& type);
Side sideOf(const Sides& sides, const Demands& demands, const Requirement& requirement);

/// The objects of one side, under their ids, and the links among them.
ObjectModel projection(const Sides& sides, const ObjectModel& objects, Side side);

}  // namespace specimen
