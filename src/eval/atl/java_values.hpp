#pragma once

#include <string>
#include <vector>

#include "model/values/value.hpp"

/// ATL's values as `Value`s: Java's 32-bit integers and doubles, maps, and Java's order of a set.
namespace specimen::atl {

/// Stops the run where the ATL engine does. The machine knows the place.
struct Failure {
  std::string message;
  std::string hint;
};

/// Wraps at 32 bits.
Value javaInteger(std::int64_t whole);
/// The infinities and NaN are numbers beyond every double.
Value javaReal(double real);
double doubleOf(const Value& number);
bool isInteger(const Value& value);
/// As `Double.toString` has it.
std::string javaText(double real);

inline Value sequenceOf(std::vector<Value> elements) {
  return Value::collection(CollectionKind::Sequence, std::move(elements));
}

/// The name, if the value is an enumeration literal.
const std::string* literalName(const Value& value);

/// A map is a tuple of a Set of keys and a Sequence of their values. A later entry replaces an earlier one.
Value mapOf(std::vector<std::pair<Value, Value>> entries);
bool isMap(const Value& value);
std::vector<std::pair<Value, Value>> entriesOf(const Value& map);
Value valueUnder(const Value& map, const Value& key);

/// An ordered collection of the same elements. Strings and Integers in a Set come by their hash codes. Java orders
/// objects by chance, so those come as they were read or made.
Value inJavaOrder(const Value& collection);

}  // namespace specimen::atl
