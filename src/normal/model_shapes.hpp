#pragma once

#include <algorithm>
#include <span>

#include "model/model.hpp"

/// Questions about types and associations, for code that handles some kinds of them and not others.
namespace specimen {

/// Whether its values are objects, as those of a data type are not.
inline bool isObjectType(const Model& model, const Type& type) {
  return type.is(TypeKind::Class) && model.classes[type.classId()].kind == ClassKind::Class;
}

/// Whether its values hold nothing that a change of state could touch.
inline bool isBasicType(const Type& type) {
  return type.is(TypeKind::Boolean) || type.is(TypeKind::Integer) || type.is(TypeKind::Real) ||
         type.is(TypeKind::String) || type.is(TypeKind::Enum);
}

/// Whether one object can be of both classes.
inline bool classesOverlap(const Model& model, ClassId one, ClassId other) {
  return std::ranges::any_of(model.classes[one].descendants, [&](ClassId cls) { return model.isKindOf(cls, other); });
}

inline bool hasQualifiers(const Model& model, std::span<const EndId> ends) {
  return std::ranges::any_of(ends, [&](EndId end) { return !model.ends[end].qualifiers.empty(); });
}

/// Whether its links are pairs of objects without qualifier values.
inline bool isUnqualifiedBinary(const Model& model, AssociationId association) {
  const std::vector<EndId>& ends = model.associations[association].ends;
  return ends.size() == 2 && !hasQualifiers(model, ends);
}

}  // namespace specimen
