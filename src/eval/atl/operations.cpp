#include "eval/atl/operations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "base/utf8.hpp"
#include "eval/library/library.hpp"

namespace specimen::atl {
namespace {

Value inLibrary(Op op, std::span<const Value> values) {
  static const Type untyped = Type::of(TypeKind::Any);
  return specimen::apply(op, values, untyped, Dialect::Use);
}

/// For an operation that may rightly give undefined, or never fails.
template <Op O>
Value total(const Operands& operands) {
  return inLibrary(O, operands.values);
}

[[noreturn]] void refuseOperands(const Operands& operands, std::string_view cause) {
  std::vector<std::string> arguments;
  for (const Value& argument : operands.values.subspan(1)) arguments.push_back(operands.heap.print(argument));
  throw Failure{fmt::format("{}: {}{}{}", cause, operands.heap.describe(operands[0]),
                            arguments.empty() ? "" : ", with ", fmt::join(arguments, " and "))};
}

std::string_view whyNot(Op op) {
  if (op == Op::ToInteger || op == Op::ToReal) return "the text is no such number";
  if (op == Op::Slice) return "the positions are out of range";
  return op == Op::First ? "an empty OrderedSet has no first element"
                         : "the regular expression or its replacement is malformed";
}

/// For one that fails where the library has no value.
template <Op O>
Value partial(const Operands& operands) {
  Value result = inLibrary(O, operands.values);
  if (result.isNull()) refuseOperands(operands, whyNot(O));
  return result;
}

std::int64_t wholeOf(const Value& value) {
  return value.asNumeric()->number.toInt().value_or(0);
}

const std::vector<Value>& itemsOf(const Value& collection) {
  return collection.asCollection()->elements;
}

// Any value.

/// Java's `equals` tells 1 from 1.0.
bool javaEquals(const Value& left, const Value& right) {
  return left == right && isInteger(left) == isInteger(right);
}

template <bool Wanted>
Value equals(const Operands& operands) {
  return Value::boolean(javaEquals(operands[0], operands[1]) == Wanted);
}

std::string plainText(const Value& value, const Heap& heap) {
  const std::string* text = value.asString() != nullptr ? value.asString() : literalName(value);
  return text != nullptr ? *text : heap.print(value);
}

Value toText(const Operands& operands) {
  return Value::string(plainText(operands[0], operands.heap));
}

const RuntimeType& denotedBy(const Operands& operands, std::size_t index) {
  return *operands.heap[operands[index]].denoted;
}

Value isKindOf(const Operands& operands) {
  const RuntimeType& type = operands.heap.typeOf(operands[0]);
  const RuntimeType& wanted = denotedBy(operands, 1);
  return Value::boolean(type.conformsTo(wanted) && !(type.basic == Basic::Integer && wanted.basic == Basic::Real));
}

Value isTypeOf(const Operands& operands) {
  return Value::boolean(&operands.heap.typeOf(operands[0]) == &denotedBy(operands, 1));
}

Value typeOfReceiver(const Operands& operands) {
  return operands.heap.typeOf(operands[0]).value;
}

Value typeConforms(const Operands& operands) {
  return Value::boolean(denotedBy(operands, 0).conformsTo(denotedBy(operands, 1)));
}

// Booleans and numbers.

/// The argument need be no Boolean if the receiver decides.
template <Op O>
Value connective(const Operands& operands) {
  const bool decides = O != Op::Xor && operands[0].isTrue() == (O == Op::Or);
  if (decides) return Value::boolean(O != Op::And);
  if (operands[1].asBoolean() == nullptr)
    throw Failure{fmt::format("the right operand is {}, not true or false", operands.heap.describe(operands[1]))};
  return O == Op::Xor ? Value::boolean(operands[0] != operands[1]) : operands[1];
}

template <class Compute>
Value arithmetic(const Operands& operands) {
  if (!isInteger(operands[0]) || !isInteger(operands[1]))
    return javaReal(Compute()(doubleOf(operands[0]), doubleOf(operands[1])));
  const auto bits = [&](std::size_t index) { return static_cast<std::uint64_t>(wholeOf(operands[index])); };
  return javaInteger(static_cast<std::int64_t>(Compute()(bits(0), bits(1))));
}

template <class Compare>
Value comparison(const Operands& operands) {
  return Value::boolean(Compare()(doubleOf(operands[0]), doubleOf(operands[1])));
}

Value quotient(const Operands& operands) {
  return javaReal(doubleOf(operands[0]) / doubleOf(operands[1]));
}

template <class Compute>
Value division(const Operands& operands) {
  const std::int64_t divisor = static_cast<std::int32_t>(wholeOf(operands[1]));
  if (divisor == 0) throw Failure{"division by zero"};
  return javaInteger(Compute()(std::int64_t{static_cast<std::int32_t>(wholeOf(operands[0]))}, divisor));
}

/// Java's cast to `int`.
Value truncated(double real) {
  using Limits = std::numeric_limits<std::int32_t>;
  return javaInteger(
      std::isnan(real) ? 0 : static_cast<std::int64_t>(std::clamp<double>(real, Limits::min(), Limits::max())));
}

/// Of the receiver's type.
Value likeReceiver(const Operands& operands, double real) {
  return isInteger(operands[0]) ? truncated(real) : javaReal(real);
}

template <double (*Function)(double)>
Value onReal(const Operands& operands) {
  return javaReal(Function(doubleOf(operands[0])));
}

// Strings.

Value concatenation(const Operands& operands) {
  return Value::string(*operands[0].asString() + plainText(operands[1], operands.heap));
}

Value substring(const Operands& operands) {
  const auto last = static_cast<std::int64_t>(doubleOf(operands[2]));
  const auto length = static_cast<std::int64_t>(countCodePoints(*operands[0].asString()));
  const bool isEmpty = wholeOf(operands[1]) == last + 1 && last >= 0 && last <= length;
  if (isEmpty) return Value::string("");
  Value part = specimen::apply(Op::Substring, operands.values, Type::of(TypeKind::String), Dialect::Omg);
  if (part.isUndefined()) refuseOperands(operands, "the positions are out of range");
  return part;
}

/// It counts from 0, and gives -1 if the part is not there.
template <Op O>
Value offset(const Operands& operands) {
  if (O == Op::Find && operands[1].asString()->empty()) return javaInteger(0);
  return javaInteger(wholeOf(inLibrary(O, operands.values)) - 1);
}

Value replaceCharacter(const Operands& operands) {
  const auto first = [&](std::size_t index) {
    if (operands[index].asString()->empty()) refuseOperands(operands, "'replaceAll' needs two characters");
    return Value::string(std::string(firstCodePoints(*operands[index].asString(), 1)));
  };
  return inLibrary(Op::SubstituteAll, std::array{operands[0], first(1), first(2)});
}

Value parseInteger(const Operands& operands) {
  Value parsed = partial<Op::ToInteger>(operands);
  if (parsed != javaInteger(wholeOf(parsed))) refuseOperands(operands, "the number does not fit 32 bits");
  return parsed;
}

// Collections.

Value sum(const Operands& operands) {
  const Value ordered = inJavaOrder(operands[0]);
  if (itemsOf(ordered).empty()) return {};
  Value result = itemsOf(ordered).front();
  const std::span rest = std::span(itemsOf(ordered)).subspan(1);
  if (result.asString() != nullptr) {
    std::string text = *result.asString();
    for (const Value& element : rest) requireStringSize((text += plainText(element, operands.heap)).size());
    return Value::string(std::move(text));
  }
  for (const Value& element : itemsOf(ordered)) {
    if (element.asNumeric() == nullptr) throw Failure{"'sum' cannot add " + operands.heap.describe(element)};
  }
  for (const Value& element : rest) result = arithmetic<std::plus<>>({std::array{result, element}, operands.heap});
  return result;
}

template <Op O>
Value inOrder(const Operands& operands) {
  return inLibrary(O, std::array{inJavaOrder(operands[0])});
}

/// The argument becomes a collection of the receiver's kind.
template <Op O>
Value withLike(const Operands& operands) {
  const CollectionKind kind = operands[0].asCollection()->kind;
  if (kind == operands[1].asCollection()->kind) return total<O>(operands);
  const Value ordered = inJavaOrder(operands[1]);
  return inLibrary(O, std::array{operands[0], Value::collection(kind, itemsOf(ordered))});
}

/// An OrderedSet is a Set for the operations that only those have.
template <Op O>
Value ofSets(const Operands& operands) {
  return inLibrary(
      O, std::array{inLibrary(Op::AsSet, operands.values.first(1)), inLibrary(Op::AsSet, operands.values.last(1))});
}

Value elementAt(const Operands& operands) {
  const std::int64_t position = wholeOf(operands[1]);
  if (position < 1 || position > std::ssize(itemsOf(operands[0])))
    refuseOperands(operands, "the position is out of range");
  return itemsOf(operands[0])[position - 1];
}

Value insertion(const Operands& operands) {
  std::vector<Value> elements = itemsOf(operands[0]);
  const std::int64_t position = wholeOf(operands[1]);
  if (position < 1 || position > std::ssize(elements) + 1) refuseOperands(operands, "the position is out of range");
  elements.insert(elements.begin() + position - 1, operands[2]);
  return Value::collection(operands[0].asCollection()->kind, std::move(elements));
}

Value prepended(const Operands& operands) {
  return insertion({std::array{operands[0], javaInteger(1), operands[1]}, operands.heap});
}

Value subSequence(const Operands& operands) {
  return wholeOf(operands[2]) < wholeOf(operands[1]) ? sequenceOf({}) : partial<Op::Slice>(operands);
}

Value subOrderedSet(const Operands& operands) {
  const Value first = javaInteger(std::max<std::int64_t>(1, wholeOf(operands[1])));
  const Value last = javaInteger(std::min<std::int64_t>(std::ssize(itemsOf(operands[0])), wholeOf(operands[2])));
  return last < first ? Value::collection(CollectionKind::OrderedSet, {})
                      : inLibrary(Op::Slice, std::array{operands[0], first, last});
}

Value positionIn(const Operands& operands) {
  const Value found = total<Op::IndexOf>(operands);
  return found.isNull() ? javaInteger(0) : found;
}

void appendLeaves(const Value& value, std::vector<Value>& leaves) {
  if (value.asCollection() == nullptr) return leaves.push_back(value);
  const Value ordered = inJavaOrder(value);
  for (const Value& element : itemsOf(ordered)) appendLeaves(element, leaves);
}

Value flattened(const Operands& operands) {
  std::vector<Value> leaves;
  appendLeaves(operands[0], leaves);
  return Value::collection(operands[0].asCollection()->kind, std::move(leaves));
}

// Maps.

Value mapWith(const Value& map, const std::vector<std::pair<Value, Value>>& further) {
  std::vector<std::pair<Value, Value>> entries = entriesOf(map);
  entries.insert(entries.end(), further.begin(), further.end());
  return mapOf(std::move(entries));
}

Value tupleAsMap(const Operands& operands) {
  const Tuple& tuple = *operands[0].asTuple();
  std::vector<std::pair<Value, Value>> entries;
  entries.reserve(tuple.parts.size());
  for (std::size_t i = 0; i < tuple.parts.size(); ++i)
    entries.emplace_back(Value::string(tuple.names[i]), tuple.parts[i]);
  return mapOf(std::move(entries));
}

using Of = const Operands&;

// The engine also finds the methods of Java's classes, of which the commonest are here.
constexpr auto standardTable = std::to_array<StandardOperation>({
    {"=", Basic::Any, ".", equals<true>},
    {"equals", Basic::Any, ".", equals<true>},
    {"<>", Basic::Any, ".", equals<false>},
    {"oclIsUndefined", Basic::Any, "", total<Op::IsUndefined>},
    {"toString", Basic::Any, "", toText},
    {"oclIsKindOf", Basic::Any, "T", isKindOf},
    {"oclIsTypeOf", Basic::Any, "T", isTypeOf},
    {"oclType", Basic::Any, "", typeOfReceiver},
    {"eClass", Basic::Object, "", typeOfReceiver},
    {"conformsTo", Basic::Type, "T", typeConforms},

    {"not", Basic::Boolean, "", total<Op::Not>},
    {"and", Basic::Boolean, ".", connective<Op::And>},
    {"or", Basic::Boolean, ".", connective<Op::Or>},
    {"xor", Basic::Boolean, ".", connective<Op::Xor>},
    {"implies", Basic::Boolean, ".", connective<Op::Implies>},

    {"=", Basic::Real, "N", comparison<std::equal_to<>>},
    {"<", Basic::Real, "N", comparison<std::less<>>},
    {"<=", Basic::Real, "N", comparison<std::less_equal<>>},
    {">", Basic::Real, "N", comparison<std::greater<>>},
    {">=", Basic::Real, "N", comparison<std::greater_equal<>>},
    {"+", Basic::Real, "N", arithmetic<std::plus<>>},
    {"-", Basic::Real, "N", arithmetic<std::minus<>>},
    {"*", Basic::Real, "N", arithmetic<std::multiplies<>>},
    {"/", Basic::Real, "N", quotient},
    {"div", Basic::Integer, "I", division<std::divides<>>},
    {"mod", Basic::Integer, "I", division<std::modulus<>>},
    {"abs", Basic::Real, "", [](Of it) { return likeReceiver(it, std::abs(doubleOf(it[0]))); }},
    {"min", Basic::Real, "N", [](Of it) { return likeReceiver(it, std::min(doubleOf(it[0]), doubleOf(it[1]))); }},
    {"max", Basic::Real, "N", [](Of it) { return likeReceiver(it, std::max(doubleOf(it[0]), doubleOf(it[1]))); }},
    {"floor", Basic::Real, "", [](Of it) { return truncated(std::floor(doubleOf(it[0]))); }},
    {"round", Basic::Real, "", [](Of it) { return truncated(std::floor(doubleOf(it[0]) + 0.5)); }},
    {"sqrt", Basic::Real, "", onReal<std::sqrt>},
    {"exp", Basic::Real, "", onReal<std::exp>},
    {"log", Basic::Real, "", onReal<std::log>},
    {"sin", Basic::Real, "", onReal<std::sin>},
    {"cos", Basic::Real, "", onReal<std::cos>},
    {"tan", Basic::Real, "", onReal<std::tan>},
    {"asin", Basic::Real, "", onReal<std::asin>},
    {"acos", Basic::Real, "", onReal<std::acos>},
    {"atan", Basic::Real, "", onReal<std::atan>},
    {"toDegrees", Basic::Real, "", [](Of it) { return javaReal(doubleOf(it[0]) * (180 / std::numbers::pi)); }},
    {"toRadians", Basic::Real, "", [](Of it) { return javaReal(doubleOf(it[0]) * (std::numbers::pi / 180)); }},
    {"toHexString", Basic::Integer, "",
     [](Of it) { return Value::string(fmt::format("{:x}", static_cast<std::uint32_t>(wholeOf(it[0])))); }},
    {"toBinaryString", Basic::Integer, "",
     [](Of it) { return Value::string(fmt::format("{:b}", static_cast<std::uint32_t>(wholeOf(it[0])))); }},

    {"<", Basic::String, "S", total<Op::Less>},
    {"<=", Basic::String, "S", total<Op::LessEqual>},
    {">", Basic::String, "S", total<Op::Greater>},
    {">=", Basic::String, "S", total<Op::GreaterEqual>},
    {"+", Basic::String, ".", concatenation},
    {"concat", Basic::String, ".", concatenation},
    {"size", Basic::String, "", total<Op::Length>},
    {"length", Basic::String, "", total<Op::Length>},
    {"isEmpty", Basic::String, "", [](Of it) { return Value::boolean(it[0].asString()->empty()); }},
    {"substring", Basic::String, "IN", substring},
    {"indexOf", Basic::String, "S", offset<Op::Find>},
    {"lastIndexOf", Basic::String, "S", offset<Op::FindLast>},
    {"startsWith", Basic::String, "S", total<Op::StartsWith>},
    {"endsWith", Basic::String, "S", total<Op::EndsWith>},
    {"toUpper", Basic::String, "", total<Op::ToUpper>},
    {"toUpperCase", Basic::String, "", total<Op::ToUpper>},
    {"toLower", Basic::String, "", total<Op::ToLower>},
    {"toLowerCase", Basic::String, "", total<Op::ToLower>},
    {"equalsIgnoreCase", Basic::String, "S", total<Op::EqualsIgnoreCase>},
    {"trim", Basic::String, "", total<Op::Trim>},
    {"toSequence", Basic::String, "", total<Op::Characters>},
    {"split", Basic::String, "S", partial<Op::Split>},
    {"matches", Basic::String, "S", partial<Op::Matches>},
    {"regexReplaceAll", Basic::String, "SS", partial<Op::ReplaceAll>},
    {"replaceFirst", Basic::String, "SS", partial<Op::ReplaceFirst>},
    {"replaceAll", Basic::String, "SS", replaceCharacter},
    {"toInteger", Basic::String, "", parseInteger},
    {"toReal", Basic::String, "", [](Of it) { return javaReal(doubleOf(partial<Op::ToReal>(it))); }},

    {"size", Basic::Collection, "", total<Op::Size>},
    {"isEmpty", Basic::Collection, "", total<Op::IsEmpty>},
    {"notEmpty", Basic::Collection, "", total<Op::NotEmpty>},
    {"includes", Basic::Collection, ".", total<Op::Includes>},
    {"contains", Basic::Collection, ".", total<Op::Includes>},
    {"excludes", Basic::Collection, ".", total<Op::Excludes>},
    {"count", Basic::Collection, ".", total<Op::Count>},
    {"includesAll", Basic::Collection, "C", total<Op::IncludesAll>},
    {"excludesAll", Basic::Collection, "C", total<Op::ExcludesAll>},
    {"including", Basic::Collection, ".", total<Op::Including>},
    {"excluding", Basic::Collection, ".", total<Op::Excluding>},
    {"sum", Basic::Collection, "", sum},
    {"flatten", Basic::Collection, "", flattened},
    {"asSet", Basic::Collection, "", total<Op::AsSet>},
    {"asBag", Basic::Collection, "", total<Op::AsBag>},
    {"asSequence", Basic::Collection, "", inOrder<Op::AsSequence>},
    {"asOrderedSet", Basic::Collection, "", inOrder<Op::AsOrderedSet>},

    {"union", Basic::Sequence, "C", withLike<Op::Union>},
    {"append", Basic::Sequence, ".", total<Op::Append>},
    {"prepend", Basic::Sequence, ".", prepended},
    {"insertAt", Basic::Sequence, "I.", insertion},
    {"at", Basic::Sequence, "I", elementAt},
    {"indexOf", Basic::Sequence, ".", positionIn},
    {"first", Basic::Sequence, "", total<Op::First>},
    {"last", Basic::Sequence, "", total<Op::Last>},
    {"subSequence", Basic::Sequence, "II", subSequence},

    {"union", Basic::OrderedSet, "C", withLike<Op::Union>},
    {"append", Basic::OrderedSet, ".", total<Op::Append>},
    {"prepend", Basic::OrderedSet, ".", prepended},
    {"insertAt", Basic::OrderedSet, "I.", insertion},
    {"indexOf", Basic::OrderedSet, ".", positionIn},
    {"first", Basic::OrderedSet, "", partial<Op::First>},
    {"last", Basic::OrderedSet, "", total<Op::Last>},
    {"subOrderedSet", Basic::OrderedSet, "II", subOrderedSet},
    {"intersection", Basic::OrderedSet, "C", ofSets<Op::Intersection>},
    {"-", Basic::OrderedSet, "C", ofSets<Op::Difference>},

    {"union", Basic::Set, "C", withLike<Op::Union>},
    {"intersection", Basic::Set, "C", ofSets<Op::Intersection>},
    {"-", Basic::Set, "C", ofSets<Op::Difference>},
    // The engine spells it so.
    {"symetricDifference", Basic::Set, "C", ofSets<Op::SymmetricDifference>},

    {"get", Basic::Map, ".", [](Of it) { return valueUnder(it[0], it[1]); }},
    {"including", Basic::Map, "..", [](Of it) { return mapWith(it[0], {{it[1], it[2]}}); }},
    {"union", Basic::Map, "M", [](Of it) { return mapWith(it[0], entriesOf(it[1])); }},
    {"getKeys", Basic::Map, "", [](Of it) { return it[0].asTuple()->parts[0]; }},
    {"getValues", Basic::Map, "", [](Of it) { return inLibrary(Op::AsBag, {&it[0].asTuple()->parts[1], 1}); }},
    {"asMap", Basic::Tuple, "", tupleAsMap},
});

/// What the letter asks for, unless the value is that.
std::string_view unmetNeed(char letter, const Value& value, const Heap& heap) {
  switch (letter) {
    case 'I':
      return isInteger(value) ? "" : "an Integer";
    case 'N':
      return value.asNumeric() != nullptr ? "" : "a number";
    case 'S':
      return value.asString() != nullptr ? "" : "a String";
    case 'C':
      return value.asCollection() != nullptr ? "" : "a collection";
    case 'M':
      return isMap(value) ? "" : "a Map";
    case 'T':
      return heap.typeOf(value).basic == Basic::Type ? "" : "a type";
    default:
      return "";
  }
}

}  // namespace

const StandardOperation* findStandard(std::string_view name, Basic receiver) {
  const auto* found = std::ranges::find_if(
      standardTable, [&](const StandardOperation& row) { return row.receiver == receiver && row.name == name; });
  return found != standardTable.end() ? found : nullptr;
}

void requireArguments(std::string_view name, std::string_view letters, const Operands& operands) {
  if (operands.values.size() != letters.size() + 1) {
    throw Failure{fmt::format("'{}' takes {} argument{}, not {}", name, letters.size(), letters.size() == 1 ? "" : "s",
                              operands.values.size() - 1)};
  }
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const std::string_view need = unmetNeed(letters[i], operands[i + 1], operands.heap);
    if (!need.empty())
      throw Failure{fmt::format("'{}' needs {}, but got {}", name, need, operands.heap.describe(operands[i + 1]))};
  }
}

std::vector<std::string> standardNames(const RuntimeType& receiver) {
  std::vector<std::string> names;
  for (const StandardOperation& row : standardTable) {
    if (row.receiver == Basic::Any || std::ranges::count(receiver.lineage, row.receiver, &RuntimeType::basic) > 0)
      names.emplace_back(row.name);
  }
  return names;
}

}  // namespace specimen::atl
