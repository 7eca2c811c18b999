#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace specimen {

/// The value of a key. The span is empty where the key was omitted and this is its default.
template <class T>
struct Setting {
  T value{};
  Span span;
};

/// As a max: no limit. As the min of an attribute's defined values: all objects.
inline constexpr std::int64_t unlimited = -1;

struct CountBounds {
  Setting<std::int64_t> min;
  Setting<std::int64_t> max{unlimited};
  /// Nobody asked for the max. It only says where a search starts, and no "no" may rest on it.
  bool maxIsGuess = false;
};

struct ClassBounds {
  CountBounds count;                          ///< 0..0 for a class without objects of its own.
  Setting<std::vector<std::string>> names;    ///< Objects that must exist. `count.max` leaves room for them.
  Setting<std::int64_t> maxTotal{unlimited};  ///< Of an abstract class: the objects of all its subclasses together.
};

struct RequiredLink {
  std::vector<std::string> ends;  ///< Each is among some class's `names`.
  std::string object;             ///< For an association class, among its `names`; otherwise empty.
  Span span;
};

/// An association class is counted as a class; its `count` here is unlimited.
struct AssociationBounds {
  CountBounds count;
  std::vector<RequiredLink> links;
};

struct AttributeBounds {
  /// The values of the attribute or, at any depth of collections, of its elements. Overrides the type's.
  std::optional<Setting<std::vector<Value>>> domain;
  /// The domain lists only some of the texts that Ecore allows, as a guess.
  bool domainIsGuess = false;
  CountBounds defined{{unlimited}, {unlimited}};
  CountBounds size;  ///< Of a collection-typed attribute; its max is never unlimited.
};

/// `obj_attr = v`
struct FixedValue {
  std::string object;
  AttributeId attribute;
  Value value;
  Span span;
};

/// The stored values of Integer or Real: those of `range`, if there is one, and those of `listed`.
struct NumberBounds {
  /// What is omitted restricts nothing. Steps start at the min, or else at 0.
  struct Range {
    std::optional<Setting<Number>> min;
    std::optional<Setting<Number>> max;
    std::optional<Setting<Number>> step;
  };

  std::optional<Range> range = Range{};
  Setting<std::vector<Value>> listed;
};

enum class InvariantUse { Active, Inactive, Negate };

/// The space to search, with every default filled in. docs/bounds.md gives the meaning of the keys.
struct Bounds {
  Table<ClassId, ClassBounds> classes;
  Table<AssociationId, AssociationBounds> associations;
  Table<AttributeId, AttributeBounds> attributes;
  Table<InvariantId, Setting<InvariantUse>> invariants;
  std::vector<FixedValue> fixedValues;
  NumberBounds integers;
  NumberBounds reals;
  /// All of them, the plainest first: made-up ones before the model's literals. Without it, any string.
  std::optional<Setting<std::vector<Value>>> strings;
  Setting<bool> aggregationsAcyclic{true};
  Setting<bool> sharingForbidden{true};
  /// Set when there is no bounds file: the class limits come from `--scope`, and some object must exist.
  bool isDerived = false;
};

/// The key as a bounds file must spell it: with a backslash before a space, for instance.
std::string escapedKey(std::string_view key);
/// The key that this spelling stands for.
std::string unescapedKey(std::string_view spelling);

}  // namespace specimen
