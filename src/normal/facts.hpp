#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/model.hpp"

/// What a condition in normal form says of every object model in which it is true. A fact with `unlessEmpty` stands
/// within quantifiers over those classes, and so is void if one of them has no objects. A class includes its
/// subclasses.
namespace specimen {

/// Each object at the opposite end has this many different objects at `end`.
struct PartnerBound {
  EndId end;
  std::int64_t lower = 0;
  std::optional<std::int64_t> upper;
  std::vector<ClassId> unlessEmpty;
};

/// The constant, plus each class's number of objects times its factor, is not negative.
struct CountBound {
  std::map<ClassId, std::int64_t> factors;
  std::int64_t constant = 0;
  std::vector<ClassId> unlessEmpty;
};

struct Sizes {
  std::vector<PartnerBound> partners;
  std::vector<CountBound> counts;
};

/// No two objects of the class agree in all the attributes. Null agrees with null.
struct KeyFact {
  ClassId cls;
  std::vector<AttributeId> attributes;
  std::vector<ClassId> unlessEmpty;
};

/// With any object of the class in the slot `self`, its stored attribute equals `value`, or else one of `unless` is
/// true. They point into the normal form, and read no other variable. An equation of two attributes defines each by the
/// other, and `value` may read the attribute itself, so definitions may form cycles.
struct Definition {
  ClassId cls;
  Slot self = 0;
  AttributeId attribute;
  const Expr* value = nullptr;
  std::vector<const Expr*> unless;
  std::vector<ClassId> unlessEmpty;
};

struct Facts {
  Sizes sizes;
  std::vector<KeyFact> keys;
  std::vector<Definition> definitions;
};

Facts factsOf(const Model& model, const Expr& form);

/// If this node of a normal form compares attributes across the objects of a class, as a key does: those.
std::vector<AttributeId> attributesComparedBy(const Expr& node);

}  // namespace specimen
