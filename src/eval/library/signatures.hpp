#pragma once

#include <optional>
#include <span>

#include "model/model.hpp"

/// The signatures in the library's table. Each gives the type of the result, or nothing if the operands do not fit.
/// As in USE, a bare `null` fits only Boolean operators, `+ - * min max`, and where any element or value would.
namespace specimen::signature {

struct Operands {
  const Model& model;
  std::span<const Type> types;

  const Type& operator[](std::size_t index) const { return types[index]; }
};

using Result = std::optional<Type>;
using Rule = Result(const Operands&);

/// Operands of exactly these basic types.
template <TypeKind Gives, TypeKind... Takes>
Result basic(const Operands& operands) {
  std::size_t next = 0;
  return (operands[next++].is(Takes) && ...) ? Result(Type::of(Gives)) : std::nullopt;
}

/// The operands of `Takes`, with a result of a basic type.
template <TypeKind Gives, Rule* Takes>
Result giving(const Operands& operands) {
  return Takes(operands) ? Result(Type::of(Gives)) : std::nullopt;
}

/// `Inner`, for a receiver of one of these kinds.
template <Rule* Inner, CollectionKind... Kinds>
Result on(const Operands& operands) {
  const bool fits = operands[0].is(TypeKind::Collection) && ((operands[0].collection == Kinds) || ...);
  return fits ? Inner(operands) : std::nullopt;
}

/// A collection, to one of this kind.
template <CollectionKind Kind>
Result conversion(const Operands& operands) {
  return operands[0].is(TypeKind::Collection) ? Result(Type::of(Kind, operands[0].element())) : std::nullopt;
}

Rule anything;         ///< Gives the receiver's type.
Rule related;          ///< Two values with a common supertype.
Rule logical;          ///< Booleans or nulls.
Rule numbers;          ///< Gives the receiver's type.
Rule arithmetic;       ///< Integer for two Integers, and otherwise Real.
Rule comparable;       ///< Two numbers or two Strings.
Rule printable;        ///< A Boolean, number or enumeration literal.
Rule object;           ///< Gives its type.
Rule strings;          ///< Gives a Sequence of Strings.
Rule tokenizing;       ///< Two Strings and a Boolean, to a Sequence of Strings.
Rule singleton;        ///< A single value, to a Set.
Rule collection;       ///< Gives the receiver's type.
Rule element;          ///< A collection, to its element type.
Rule summable;         ///< A collection of Integers or Reals, to its element type.
Rule extremum;         ///< A collection of numbers or nulls, to its element type.
Rule flattening;       ///< A collection, to one of the same kind with one level less.
Rule flatteningFully;  ///< A collection, to one of the same kind with one level.
Rule pairs;            ///< Two collections, to a Set of tuples.
Rule withElement;      ///< A collection and last a related value, to a collection of their common supertype.
Rule withOthers;       ///< Two related collections, to their common supertype.
Rule without;          ///< Two collections, to the type of the first.
Rule alike;            ///< Two related collections of one kind.
Rule uniting;          ///< Two of a kind, or a Set and a Bag to a Bag.
Rule meeting;          ///< Two Sets, two Bags, or a Set and a Bag to a Set.

/// `Inner`, with Integers for the `Count` operands after the receiver.
template <Rule* Inner, std::size_t Count>
Result indexed(const Operands& operands) {
  for (const Type& index : operands.types.subspan(1, Count)) {
    if (!index.is(TypeKind::Integer)) return std::nullopt;
  }
  return Inner(operands);
}

}  // namespace specimen::signature
