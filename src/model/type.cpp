#include "model/type.hpp"

#include <algorithm>
#include <array>

#include "model/model.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

const Type* partOf(const Type& tuple, const std::string& name) {
  const auto found = std::ranges::find(tuple.names, name);
  return found == tuple.names.end() ? nullptr : &tuple.parts[found - tuple.names.begin()];
}

/// Whether two tuple types have the same names, and `related` holds of each pair of parts.
template <class Related>
bool partsAre(const Type& left, const Type& right, const Related& related) {
  if (left.names.size() != right.names.size()) return false;
  for (std::size_t i = 0; i < left.names.size(); ++i) {
    const Type* other = partOf(right, left.names[i]);
    if (other == nullptr || !related(left.parts[i], *other)) return false;
  }
  return true;
}

/// Of several, the one nearest to `left`.
Type commonSuperclass(const Model& model, ClassId left, ClassId right) {
  std::vector<ClassId> queue{left};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    if (model.isKindOf(right, queue[next])) return Type::of(queue[next]);
    for (const ClassId parent : model.classes[queue[next]].parents) {
      if (std::ranges::find(queue, parent) == queue.end()) queue.push_back(parent);
    }
  }
  return Type::of(TypeKind::Any);
}

Type commonTuple(const Model& model, const Type& left, const Type& right) {
  Type common{.kind = TypeKind::Tuple, .names = left.names};
  const bool matches = partsAre(left, right, [&](const Type& mine, const Type& theirs) {
    auto part = commonSupertype(model, mine, theirs);
    if (part) common.parts.push_back(std::move(*part));
    return part.has_value();
  });
  return matches ? common : Type::of(TypeKind::Any);
}

bool holdsObjects(const Model& model, const Type& type, std::vector<ClassId>& visited) {
  if (!type.is(TypeKind::Class)) {
    return std::ranges::any_of(type.parts, [&](const Type& part) { return holdsObjects(model, part, visited); });
  }
  const Class& cls = model.classes[type.classId()];
  if (cls.kind != ClassKind::DataType) return true;
  if (std::ranges::find(visited, type.classId()) != visited.end()) return false;
  visited.push_back(type.classId());
  return std::ranges::any_of(cls.descendants, [&](ClassId descendant) {
    return std::ranges::any_of(model.classes[descendant].attributes, [&](AttributeId attribute) {
      return !model.attributes[attribute].derivation && holdsObjects(model, model.attributes[attribute].type, visited);
    });
  });
}

}  // namespace

std::string_view nameOf(CollectionKind kind) {
  static constexpr std::array names{"Set", "Bag", "Sequence", "OrderedSet", "Collection"};
  return names.at(static_cast<std::size_t>(kind));
}

Type Type::of(CollectionKind kind, Type element) {
  Type type{.kind = TypeKind::Collection, .collection = kind};
  type.parts.push_back(std::move(element));
  return type;
}

Type Type::ofTypeName(Type bound) {
  return {.kind = TypeKind::String, .named = std::make_shared<const Type>(std::move(bound))};
}

Type linkType(const Model& model, AssociationId association) {
  Type link{.kind = TypeKind::Tuple, .index = association.index + 1};
  for (const EndId end : model.associations[association].ends) {
    link.names.push_back(model.ends[end].role);
    link.parts.push_back(Type::of(model.ends[end].cls));
  }
  return link;
}

const Type& innermost(const Type& type) {
  return type.is(TypeKind::Collection) ? innermost(type.element()) : type;
}

bool operator==(const Type& left, const Type& right) {
  if (left.kind != right.kind) return false;
  if (left.is(TypeKind::Collection)) return left.collection == right.collection && left.element() == right.element();
  return left.index == right.index && (!left.is(TypeKind::Tuple) || partsAre(left, right, std::equal_to<>()));
}

bool conforms(const Model& model, const Type& type, const Type& supertype) {
  if (type.is(TypeKind::Void)) return true;
  switch (supertype.kind) {
    case TypeKind::Any:
      return model.dialect == Dialect::Omg || !type.is(TypeKind::Collection);
    case TypeKind::Integer:
      return type.is(TypeKind::Integer) || type.is(TypeKind::UnlimitedNatural);
    case TypeKind::Real:
      return type.is(TypeKind::Real) || type.is(TypeKind::Integer) || type.is(TypeKind::UnlimitedNatural);
    case TypeKind::UnlimitedNatural:
      // USE reads every whole literal as an Integer, so nothing else could give such a place a number.
      return type.is(TypeKind::UnlimitedNatural) || type.is(TypeKind::Integer);
    case TypeKind::Class:
      return type.is(TypeKind::Class) && model.isKindOf(type.classId(), supertype.classId());
    case TypeKind::Collection:
      return type.is(TypeKind::Collection) &&
             (supertype.collection == CollectionKind::Collection || supertype.collection == type.collection) &&
             conforms(model, type.element(), supertype.element());
    case TypeKind::Tuple:
      if (type.isLink() || supertype.isLink())
        return type.isLink() && supertype.isLink() &&
               specialises(model, type.associationId(), supertype.associationId());
      return type.is(TypeKind::Tuple) && partsAre(type, supertype, [&](const Type& part, const Type& superpart) {
               return conforms(model, part, superpart);
             });
    default:
      return type == supertype;
  }
}

bool canBeBoth(const Model& model, const Type& left, const Type& right) {
  if (conforms(model, left, right) || conforms(model, right, left)) return true;
  return left.is(TypeKind::Class) && right.is(TypeKind::Class) &&
         std::ranges::any_of(model.classes[left.classId()].descendants,
                             [&](ClassId cls) { return model.isKindOf(cls, right.classId()); });
}

bool isManyOf(const Model& model, const Type& type, const Type& element) {
  return type.is(TypeKind::Collection) && (!element.is(TypeKind::Collection) || !conforms(model, type, element));
}

std::optional<Type> commonSupertype(const Model& model, const Type& left, const Type& right) {
  if (left.is(TypeKind::Collection) && right.is(TypeKind::Collection)) {
    auto element = commonSupertype(model, left.element(), right.element());
    if (!element) return std::nullopt;
    const bool alike = left.collection == right.collection;
    return Type::of(alike ? left.collection : CollectionKind::Collection, std::move(*element));
  }
  if (left.is(TypeKind::Tuple) && right.is(TypeKind::Tuple) && !left.isLink() && !right.isLink())
    return commonTuple(model, left, right);
  if (left.named && right.named) return Type::ofTypeName(commonSupertype(model, *left.named, *right.named).value());
  if (left.is(TypeKind::String) && right.is(TypeKind::String)) return Type::of(TypeKind::String);
  if (left.is(TypeKind::UnlimitedNatural) && right.is(TypeKind::Integer)) return right;
  if (conforms(model, right, left)) return left;
  if (conforms(model, left, right)) return right;
  if (model.dialect == Dialect::Use && (left.is(TypeKind::Collection) || right.is(TypeKind::Collection)))
    return std::nullopt;
  if (left.is(TypeKind::Class) && right.is(TypeKind::Class)) {
    return commonSuperclass(model, left.classId(), right.classId());
  }
  return Type::of(TypeKind::Any);
}

bool holdsObjects(const Model& model, const Type& type) {
  std::vector<ClassId> visited;
  return holdsObjects(model, type, visited);
}

std::string toString(const Model& model, const Type& type) {
  static constexpr std::array basic{"OclVoid", "OclAny", "Boolean", "UnlimitedNatural", "Integer", "Real", "String"};
  switch (type.kind) {
    case TypeKind::Enum:
      return model.enums[type.enumId()].name;
    case TypeKind::Class:
      return model.classes[type.classId()].name;
    case TypeKind::Collection:
      return std::string(nameOf(type.collection)) + "(" + toString(model, type.element()) + ")";
    case TypeKind::Tuple: {
      if (type.isLink()) return model.associations[type.associationId()].name;
      std::string text = "Tuple(";
      for (std::size_t i = 0; i < type.parts.size(); ++i) {
        text += (i == 0 ? "" : ",") + type.names[i] + ":" + toString(model, type.parts[i]);
      }
      return text + ")";
    }
    default:
      return type == Type::ofInvalid() ? "OclInvalid" : basic.at(static_cast<std::size_t>(type.kind));
  }
}

}  // namespace specimen
