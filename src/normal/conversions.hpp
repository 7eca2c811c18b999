#pragma once

#include "model/objects/link_order.hpp"
#include "model/ocl/expr.hpp"

namespace specimen {

/// Whether it gives the elements of a collection as another kind of collection.
inline bool isConversion(const Expr& expr) {
  return expr.is(Op::AsSet) || expr.is(Op::AsBag) || expr.is(Op::AsSequence) || expr.is(Op::AsOrderedSet);
}

/// Whether it is a conversion that has each element as often as before.
inline bool keepsOccurrences(const Expr& expr) {
  return isConversion(expr) && (!isUnique(expr.type.collection) || isUnique(expr.operands[0].type.collection));
}

/// For a use that sees neither order nor repeats. The grounder bounds how often a link repeats, so it decides more
/// about a navigation that gives a Set.
inline void ignoreRepeats(const Model& model, Expr& collection) {
  const auto* navigation = collection.as<node::Navigate>();
  if (navigation != nullptr && collection.type.is(TypeKind::Collection) &&
      mayRepeatLinks(model, model.ends[navigation->to].association))
    collection.type.collection = CollectionKind::Set;
}

/// Without conversions, casts, and the Set that `->` makes of a single value.
inline const Expr& withoutConversions(const Expr& expr) {
  const auto* cast = expr.as<node::TypeOp>();
  const bool converts =
      isConversion(expr) || expr.is(Op::SetOf) || (cast != nullptr && cast->kind == TypeOpKind::AsType);
  return converts ? withoutConversions(expr.operands[0]) : expr;
}

}  // namespace specimen
