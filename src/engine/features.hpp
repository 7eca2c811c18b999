#pragma once

#include <set>

#include "model/model.hpp"

namespace specimen {

/// The parts of an object model that an expression looks at.
struct Features {
  std::set<ClassId> classes;  ///< Exact ones, of which it takes all instances.
  std::set<AttributeId> attributes;
  std::set<AssociationId> associations;
};

/// With those that its queries and derivations read, and the associations whose links count for one that it follows.
Features featuresReadBy(const Model& model, const Expr& root);

}  // namespace specimen
