#pragma once

#include <span>

#include "model/values/value.hpp"

/// The functions in the library's table. Each may assume its signature, and what its row says about null.
namespace specimen::primitive {

struct Arguments {
  std::span<const Value> values;
  const Type& result;

  const Value& operator[](std::size_t index) const { return values[index]; }
};

using Function = Value(const Arguments&);

inline Value integerOf(std::size_t count) {
  return Value::integer(static_cast<std::int64_t>(count));
}

/// The value as a position from 1 to `last`, if it is one.
inline std::optional<std::size_t> positionUpTo(std::size_t last, const Value& value) {
  const auto position = value.asNumeric() != nullptr ? value.asNumeric()->number.toInt() : std::nullopt;
  if (!position || *position < 1 || static_cast<std::size_t>(*position) > last) return std::nullopt;
  return static_cast<std::size_t>(*position);
}

// scalars.cpp
Function identity, equal, notEqual, isDefined, isUndefined, isInvalid, isTrue, text, dateText, resource;
Function logicalNot, logicalAnd, logicalOr, implies;
Function less, lessEqual, greater, greaterEqual;
Function negate, add, subtract, multiply, divide, div, mod, abs, min, max, lesser, larger, floor, round, pow, sqrt;

// strings.cpp
Function length, concat, substring, substringOrEmpty, characterAt, find, findLast, startsWith, endsWith, characters;
Function toUpper, toLower, equalsIgnoreCase, trim, substituteAll, substituteFirst, tokenize;
Function toInteger, toReal, toBoolean, spellsTrue;

// regex.cpp
Function split, matches, replaceAll, replaceFirst;

// collections.cpp
Function size, isEmpty, notEmpty, includes, excludes, count, includesAll, excludesAll, sum, smallest, largest, single;
Function product, asSet, asBag, asSequence, asOrderedSet, flatten, flattenFully, including, excluding, unite;
Function intersection, difference, symmetricDifference, prepend, insertAt, slice, at, indexOf, first, last, reverse,
    setOf;

}  // namespace specimen::primitive
