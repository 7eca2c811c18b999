#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/dialect.hpp"
#include "model/ids.hpp"

namespace specimen {

struct Model;

/// `Collection` is the abstract supertype: types have it, values never do.
enum class CollectionKind { Set, Bag, Sequence, OrderedSet, Collection };

inline bool isOrdered(CollectionKind kind) {
  return kind == CollectionKind::Sequence || kind == CollectionKind::OrderedSet;
}
inline bool isUnique(CollectionKind kind) {
  return kind == CollectionKind::Set || kind == CollectionKind::OrderedSet;
}
std::string_view nameOf(CollectionKind kind);

enum class TypeKind { Void, Any, Boolean, UnlimitedNatural, Integer, Real, String, Enum, Class, Collection, Tuple };

struct Type {
  TypeKind kind = TypeKind::Void;
  CollectionKind collection = CollectionKind::Collection;
  std::uint32_t index = 0;         ///< Of the enumeration or class, which may be a data type or a signal. See `isLink`.
  std::vector<Type> parts;         ///< A collection's element type, or a tuple's part types.
  std::vector<std::string> names;  ///< A tuple's part names, in written order.
  /// Set for a String that is the name of a type, as `oclType()` gives: a supertype of that. `==` ignores it.
  std::shared_ptr<const Type> named;

  static Type of(TypeKind kind) { return {.kind = kind}; }
  static Type of(EnumId id) { return {.kind = TypeKind::Enum, .index = id.index}; }
  static Type of(ClassId id) { return {.kind = TypeKind::Class, .index = id.index}; }
  static Type of(CollectionKind kind, Type element);
  /// OclInvalid. It conforms to every type, as OclVoid does, and differs only in name.
  static Type ofInvalid() { return {.index = 1}; }
  /// Of the name of a type that conforms to `bound`.
  static Type ofTypeName(Type bound);

  bool is(TypeKind other) const { return kind == other; }
  const Type& element() const { return parts.front(); }
  ClassId classId() const { return {index}; }
  EnumId enumId() const { return {index}; }
  /// The type of an association's links is a tuple type whose `index` is one more than the association's.
  bool isLink() const { return is(TypeKind::Tuple) && index != 0; }
  AssociationId associationId() const { return {index - 1}; }
};

Type linkType(const Model& model, AssociationId association);

/// The type of the elements at the bottom of nested collections; any other type itself.
const Type& innermost(const Type& type);

/// The order of a tuple's parts does not count.
bool operator==(const Type& left, const Type& right);
bool conforms(const Model& model, const Type& type, const Type& supertype);
/// Whether a defined value may have both types.
bool canBeBoth(const Model& model, const Type& left, const Type& right);
/// Whether it is a collection to take elements of type `element` from, and not itself such an element.
bool isManyOf(const Model& model, const Type& type, const Type& element);
std::optional<Type> commonSupertype(const Model& model, const Type& left, const Type& right);
/// Whether the type names a class of objects, at any depth, also within a data type. OclAny does not.
bool holdsObjects(const Model& model, const Type& type);
std::string toString(const Model& model, const Type& type);

}  // namespace specimen
