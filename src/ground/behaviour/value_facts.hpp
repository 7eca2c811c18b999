#pragma once

#include <map>
#include <set>
#include <vector>

#include "model/ocl/expr.hpp"
#include "normal/trees.hpp"

namespace specimen {

/// What the postconditions of one operation say of single values.
struct ValueFacts {
  /// An equation that must hold. The target is an argument's attribute, or the result.
  struct Definition {
    const Expr* target = nullptr;
    const Expr* source = nullptr;
  };

  /// The attributes that they read only on these arguments, so that a least change leaves them alone elsewhere.
  std::map<AttributeId, std::set<Slot>> holders;
  /// A source reads only the old state and earlier targets.
  std::vector<Definition> definitions;
  std::set<AttributeId> defined;  ///< For all their holders.
  bool definesResult = false;
  /// The conjuncts, and their operands, that depend neither on new objects nor on collections that the solver chooses.
  std::set<const Expr*> local;
};

inline bool isAttributeOf(const Expr& expr, AttributeId attribute, Slot holder) {
  return expr.as<node::Attribute>() != nullptr && expr.as<node::Attribute>()->attribute == attribute &&
         isVariable(expr.operands[0], holder);
}

}  // namespace specimen
