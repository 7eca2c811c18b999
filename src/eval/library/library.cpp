#include "eval/library/library.hpp"

#include <algorithm>
#include <array>

#include "eval/library/primitives.hpp"
#include "eval/library/signatures.hpp"

namespace specimen {
namespace {

/// The operands that make the result null if they are, so that the function never sees a null there.
enum class Strict { All, Receiver, None };

struct Row {
  std::string_view name;
  std::size_t arity;
  signature::Rule* signature;
  Op op;
  primitive::Function* function;
  Strict strict = Strict::All;
  std::optional<Dialect> only;
};

namespace fn = primitive;
using namespace signature;

constexpr TypeKind boolean = TypeKind::Boolean;
constexpr TypeKind integer = TypeKind::Integer;
constexpr TypeKind real = TypeKind::Real;
constexpr TypeKind string = TypeKind::String;
constexpr CollectionKind set = CollectionKind::Set;
constexpr CollectionKind bag = CollectionKind::Bag;
constexpr CollectionKind sequence = CollectionKind::Sequence;
constexpr CollectionKind orderedSet = CollectionKind::OrderedSet;

constexpr Dialect use = Dialect::Use;
constexpr Dialect omg = Dialect::Omg;

template <Rule* Inner>
constexpr Rule* ordered = on<Inner, sequence, orderedSet>;
constexpr Rule* replacing = basic<string, string, string, string>;

// Within a dialect, rows of one operation differ only in name and signature.
constexpr auto table = std::to_array<Row>({
    {"=", 2, giving<boolean, related>, Op::Equal, fn::equal, Strict::None},
    {"<>", 2, giving<boolean, related>, Op::NotEqual, fn::notEqual, Strict::None},
    {"isDefined", 1, giving<boolean, anything>, Op::IsDefined, fn::isDefined, Strict::None},
    {"isUndefined", 1, giving<boolean, anything>, Op::IsUndefined, fn::isUndefined, Strict::None},
    {"oclIsUndefined", 1, giving<boolean, anything>, Op::IsUndefined, fn::isUndefined, Strict::None},
    {"oclIsInvalid", 1, giving<boolean, anything>, Op::IsInvalid, fn::isInvalid, Strict::None, omg},
    {"", 1, logical, Op::IsTrue, fn::isTrue, Strict::None},
    {"toString", 1, printable, Op::ToString, fn::text},
    {"toString", 1, giving<string, anything>, Op::ToString, fn::text, Strict::All, omg},
    {"useToId", 1, giving<string, object>, Op::ToString, fn::text},
    {"oclAsSet", 1, singleton, Op::SetOf, fn::setOf, Strict::None},
    {"", 1, basic<string, integer>, Op::DateText, fn::dateText},
    {"xmiResource", 1, giving<integer, object>, Op::Resource, fn::resource, Strict::All, omg},

    {"not", 1, logical, Op::Not, fn::logicalNot},
    {"and", 2, logical, Op::And, fn::logicalAnd, Strict::None},
    {"or", 2, logical, Op::Or, fn::logicalOr, Strict::None},
    {"xor", 2, logical, Op::Xor, fn::notEqual},
    {"implies", 2, logical, Op::Implies, fn::implies, Strict::None},

    {"<", 2, comparable, Op::Less, fn::less},
    {"<=", 2, comparable, Op::LessEqual, fn::lessEqual},
    {">", 2, comparable, Op::Greater, fn::greater},
    {">=", 2, comparable, Op::GreaterEqual, fn::greaterEqual},

    {"+", 1, numbers, Op::Plus, fn::identity},
    {"-", 1, numbers, Op::Negate, fn::negate},
    {"+", 2, arithmetic, Op::Add, fn::add},
    {"-", 2, arithmetic, Op::Subtract, fn::subtract},
    {"*", 2, arithmetic, Op::Multiply, fn::multiply},
    {"/", 2, giving<real, numbers>, Op::Divide, fn::divide},
    {"div", 2, basic<integer, integer, integer>, Op::Div, fn::div},
    {"mod", 2, basic<integer, integer, integer>, Op::Mod, fn::mod},
    {"abs", 1, numbers, Op::Abs, fn::abs},
    {"min", 2, arithmetic, Op::Min, fn::min, Strict::All, use},
    {"min", 2, arithmetic, Op::Min, fn::lesser, Strict::All, omg},
    {"max", 2, arithmetic, Op::Max, fn::max, Strict::All, use},
    {"max", 2, arithmetic, Op::Max, fn::larger, Strict::All, omg},
    {"floor", 1, giving<integer, numbers>, Op::Floor, fn::floor},
    {"toInteger", 1, basic<integer, TypeKind::UnlimitedNatural>, Op::Floor, fn::floor, Strict::All, omg},
    {"round", 1, giving<integer, numbers>, Op::Round, fn::round},
    {"pow", 2, giving<real, numbers>, Op::Pow, fn::pow},
    {"sqrt", 1, giving<real, numbers>, Op::Sqrt, fn::sqrt},

    {"size", 1, basic<integer, string>, Op::Length, fn::length},
    {"+", 2, basic<string, string, string>, Op::Concat, fn::concat},
    {"concat", 2, basic<string, string, string>, Op::Concat, fn::concat},
    {"substring", 3, basic<string, string, integer, integer>, Op::Substring, fn::substringOrEmpty, Strict::All, use},
    {"substring", 3, basic<string, string, integer, integer>, Op::Substring, fn::substring, Strict::All, omg},
    {"at", 2, basic<string, string, integer>, Op::CharacterAt, fn::characterAt},
    {"indexOf", 2, basic<integer, string, string>, Op::Find, fn::find},
    {"characters", 1, strings, Op::Characters, fn::characters},
    {"split", 2, strings, Op::Split, fn::split},
    {"toUpper", 1, basic<string, string>, Op::ToUpper, fn::toUpper},
    {"toUpperCase", 1, basic<string, string>, Op::ToUpper, fn::toUpper},
    {"toLower", 1, basic<string, string>, Op::ToLower, fn::toLower},
    {"toLowerCase", 1, basic<string, string>, Op::ToLower, fn::toLower},
    {"equalsIgnoreCase", 2, basic<boolean, string, string>, Op::EqualsIgnoreCase, fn::equalsIgnoreCase},
    {"toInteger", 1, basic<integer, string>, Op::ToInteger, fn::toInteger},
    {"toReal", 1, basic<real, string>, Op::ToReal, fn::toReal},
    {"toBoolean", 1, basic<boolean, string>, Op::ToBoolean, fn::toBoolean, Strict::All, use},
    {"toBoolean", 1, basic<boolean, string>, Op::ToBoolean, fn::spellsTrue, Strict::All, omg},
    {"startsWith", 2, basic<boolean, string, string>, Op::StartsWith, fn::startsWith, Strict::All, omg},
    {"endsWith", 2, basic<boolean, string, string>, Op::EndsWith, fn::endsWith, Strict::All, omg},
    {"lastIndexOf", 2, basic<integer, string, string>, Op::FindLast, fn::findLast, Strict::All, omg},
    {"matches", 2, basic<boolean, string, string>, Op::Matches, fn::matches},
    {"replaceAll", 3, replacing, Op::ReplaceAll, fn::replaceAll, Strict::All, omg},
    {"replaceFirst", 3, replacing, Op::ReplaceFirst, fn::replaceFirst, Strict::All, omg},
    {"substituteAll", 3, replacing, Op::SubstituteAll, fn::substituteAll, Strict::All, omg},
    {"substituteFirst", 3, replacing, Op::SubstituteFirst, fn::substituteFirst, Strict::All, omg},
    {"trim", 1, basic<string, string>, Op::Trim, fn::trim, Strict::All, omg},
    {"tokenize", 3, tokenizing, Op::Tokenize, fn::tokenize, Strict::All, omg},

    {"size", 1, giving<integer, collection>, Op::Size, fn::size},
    {"isEmpty", 1, giving<boolean, collection>, Op::IsEmpty, fn::isEmpty},
    {"notEmpty", 1, giving<boolean, collection>, Op::NotEmpty, fn::notEmpty},
    {"includes", 2, giving<boolean, withElement>, Op::Includes, fn::includes, Strict::None},
    {"excludes", 2, giving<boolean, withElement>, Op::Excludes, fn::excludes, Strict::None},
    {"count", 2, giving<integer, withElement>, Op::Count, fn::count, Strict::None},
    {"includesAll", 2, giving<boolean, withOthers>, Op::IncludesAll, fn::includesAll},
    {"excludesAll", 2, giving<boolean, withOthers>, Op::ExcludesAll, fn::excludesAll},
    {"sum", 1, summable, Op::Sum, fn::sum},
    {"min", 1, extremum, Op::Smallest, fn::smallest},
    {"max", 1, extremum, Op::Largest, fn::largest},
    {"single", 1, element, Op::Single, fn::single},
    {"product", 2, pairs, Op::Product, fn::product},
    {"asSet", 1, conversion<set>, Op::AsSet, fn::asSet},
    {"asBag", 1, conversion<bag>, Op::AsBag, fn::asBag},
    {"asSequence", 1, conversion<sequence>, Op::AsSequence, fn::asSequence},
    {"asOrderedSet", 1, conversion<orderedSet>, Op::AsOrderedSet, fn::asOrderedSet},
    {"flatten", 1, flattening, Op::Flatten, fn::flatten, Strict::All, use},
    {"flatten", 1, flatteningFully, Op::Flatten, fn::flattenFully, Strict::All, omg},
    {"including", 2, withElement, Op::Including, fn::including, Strict::Receiver},
    {"excluding", 2, withElement, Op::Excluding, fn::excluding, Strict::Receiver},
    {"union", 2, uniting, Op::Union, fn::unite},
    {"intersection", 2, meeting, Op::Intersection, fn::intersection},
    {"-", 2, on<alike, set>, Op::Difference, fn::difference},
    {"-", 2, on<without, set, orderedSet>, Op::Difference, fn::difference, Strict::All, omg},
    {"excludingAll", 2, without, Op::Difference, fn::difference, Strict::All, omg},
    {"symmetricDifference", 2, on<alike, set>, Op::SymmetricDifference, fn::symmetricDifference},

    {"append", 2, ordered<withElement>, Op::Append, fn::including, Strict::Receiver},
    {"prepend", 2, ordered<withElement>, Op::Prepend, fn::prepend, Strict::Receiver},
    {"insertAt", 3, ordered<indexed<withElement, 1>>, Op::InsertAt, fn::insertAt, Strict::All, use},
    {"insertAt", 3, ordered<indexed<withElement, 1>>, Op::InsertAt, fn::insertAt, Strict::Receiver, omg},
    {"subSequence", 3, on<indexed<collection, 2>, sequence>, Op::Slice, fn::slice},
    {"subOrderedSet", 3, on<indexed<collection, 2>, orderedSet>, Op::Slice, fn::slice},
    {"at", 2, ordered<indexed<element, 1>>, Op::At, fn::at},
    {"indexOf", 2, ordered<giving<integer, withElement>>, Op::IndexOf, fn::indexOf, Strict::Receiver},
    {"first", 1, ordered<element>, Op::First, fn::first},
    {"last", 1, ordered<element>, Op::Last, fn::last},
    {"reverse", 1, ordered<collection>, Op::Reverse, fn::reverse},
    {"shuffle", 1, on<collection, sequence>, Op::Shuffle, fn::identity},
});

constexpr bool isIn(Dialect dialect, const Row& row) {
  return row.only.value_or(dialect) == dialect;
}

/// By dialect and operation. An operation that only the other dialect can spell has that one's row.
constexpr auto rowOf = [] {
  std::array<std::array<const Row*, static_cast<std::size_t>(Op::Resource) + 1>, 2> rows{};
  for (const Dialect dialect : {use, omg}) {
    for (const Row& row : table) {
      const Row*& chosen = rows.at(static_cast<std::size_t>(dialect)).at(static_cast<std::size_t>(row.op));
      if (chosen == nullptr || isIn(dialect, row)) chosen = &row;
    }
  }
  return rows;
}();
static_assert(std::ranges::count(rowOf[0], nullptr) == 0, "every operation needs a row");

Value applyRow(const Row& row, std::span<const Value> arguments, const Type& result) {
  const auto strict = row.strict == Strict::All ? arguments : arguments.first(row.strict == Strict::Receiver ? 1 : 0);
  return std::ranges::any_of(strict, &Value::isNull) ? Value() : row.function({arguments, result});
}

/// Whether the operation picks an element that is there, and so may rightly give null.
bool picksElement(Op op, std::span<const Value> arguments) {
  const Collection* source = arguments[0].asCollection();
  const std::size_t size = source != nullptr ? source->elements.size() : 0;
  if (op == Op::At) return fn::positionUpTo(size, arguments[1]).has_value();
  return op == Op::Single ? size == 1 : (op == Op::First || op == Op::Last) && size > 0;
}

Value applyAfterRemoval(const Row& row, std::span<const Value> arguments, const Type& result) {
  std::vector<Value> changed(arguments.begin(), arguments.end());
  changed.front() = fn::excluding({std::array{arguments.front(), arguments.back()}, result});
  return applyRow(row, changed, result);
}

/// The functions give null when they fail. OMG's dialect makes that invalid, and hands an invalid operand on.
Value applyStrictly(const Row& row, std::span<const Value> arguments, const Type& result) {
  const Op op = row.op;
  if (op == Op::IsDefined || op == Op::IsUndefined || op == Op::IsInvalid || op == Op::IsTrue || op == Op::And ||
      op == Op::Or || op == Op::Implies) {
    return row.function({arguments, result});
  }
  const bool searchesNull = (op == Op::Includes || op == Op::Excludes || op == Op::Count) && arguments[0].isNull();
  if (searchesNull || std::ranges::any_of(arguments, &Value::isInvalid)) return Value::invalid();
  Value value =
      movesElement(op) && arguments[0].asCollection() != nullptr && arguments[0].asCollection()->kind == orderedSet
          ? applyAfterRemoval(row, arguments, result)
          : applyRow(row, arguments, result);
  const bool hasFailed = value.isNull() && op != Op::Not && op != Op::Xor && !picksElement(op, arguments);
  return hasFailed ? Value::invalid() : value;
}

std::optional<Overload> exactOverload(const Model& model, std::string_view name, std::span<const Type> arguments) {
  for (const Row& row : table) {
    if (row.name != name || row.arity != arguments.size() || !isIn(model.dialect, row)) continue;
    if (auto result = row.signature({model, arguments})) return Overload{row.op, std::move(*result)};
  }
  return std::nullopt;
}

/// The type, and then supertypes that the signatures ask for by name.
std::vector<Type> readingsOf(const Type& type) {
  if (type.is(TypeKind::UnlimitedNatural)) return {type, Type::of(integer)};
  if (type.is(TypeKind::Collection) && type.element().is(TypeKind::Void))
    return {type, Type::of(type.collection, Type::of(integer))};
  if (!type.is(TypeKind::Void)) return {type};
  return {
      type, Type::of(integer), Type::of(string), Type::of(boolean), Type::of(sequence, Type{}), Type::of(set, Type{})};
}

std::optional<Overload> conformingOverload(const Model& model, std::string_view name, std::vector<Type>& arguments,
                                           std::size_t first) {
  if (first == arguments.size()) return exactOverload(model, name, arguments);
  const std::vector<Type> readings = readingsOf(arguments[first]);
  for (const Type& reading : readings) {
    arguments[first] = reading;
    if (auto overload = conformingOverload(model, name, arguments, first + 1)) return overload;
  }
  arguments[first] = readings.front();
  return std::nullopt;
}

}  // namespace

std::optional<Overload> findOverload(const Model& model, std::string_view name, std::span<const Type> arguments) {
  constexpr std::size_t mostOperands = std::ranges::max(table, {}, &Row::arity).arity;
  if (model.dialect == use || arguments.size() > mostOperands) return exactOverload(model, name, arguments);
  std::vector<Type> types(arguments.begin(), arguments.end());
  return conformingOverload(model, name, types, 0);
}

bool movesElement(Op op) {
  return op == Op::Append || op == Op::Prepend || op == Op::InsertAt;
}

std::vector<std::string> libraryNames(Dialect dialect) {
  std::vector<std::string> names;
  for (const Row& row : table) {
    if (!row.name.empty() && isIn(dialect, row) && std::ranges::find(names, row.name) == names.end())
      names.emplace_back(row.name);
  }
  return names;
}

Value apply(Op op, std::span<const Value> arguments, const Type& result, Dialect dialect) {
  const Row& row = *rowOf[static_cast<std::size_t>(dialect)][static_cast<std::size_t>(op)];
  return dialect == omg ? applyStrictly(row, arguments, result) : applyRow(row, arguments, result);
}

}  // namespace specimen
