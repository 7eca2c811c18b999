#include <algorithm>
#include <array>
#include <iterator>

#include "eval/library/collection_builder.hpp"
#include "eval/library/primitives.hpp"

namespace specimen::primitive {
namespace {

using Elements = std::vector<Value>;

const Elements& elementsOf(const Value& value) {
  return value.asCollection()->elements;
}

CollectionKind kindOf(const Value& value) {
  return value.asCollection()->kind;
}

Value converted(const Value& value, CollectionKind kind) {
  return kindOf(value) == kind ? value : Value::collection(kind, elementsOf(value));
}

std::size_t occurrences(const Value& collection, const Value& element) {
  if (collection.isNull()) return 0;
  const Elements& elements = elementsOf(collection);
  if (isOrdered(kindOf(collection))) return std::ranges::count(elements, element);
  return std::ranges::equal_range(elements, element).size();
}

/// Whether each element of the second argument is in the first, or with `present` false, whether each is not.
Value eachIs(const Arguments& arguments, bool present) {
  const Value sorted = isOrdered(kindOf(arguments[0])) ? converted(arguments[0], CollectionKind::Bag) : arguments[0];
  return Value::boolean(std::ranges::all_of(
      elementsOf(arguments[1]), [&](const Value& element) { return (occurrences(sorted, element) > 0) == present; }));
}

/// Null if an element is.
Value fold(const Arguments& arguments, Function* combine, Value result) {
  for (const Value& element : elementsOf(arguments[0])) {
    result = combine({std::array{std::move(result), element}, arguments.result});
  }
  return result;
}

template <class Merge>
Value merged(const Arguments& arguments, CollectionKind kind, const Merge& merge) {
  Elements elements;
  merge(elementsOf(arguments[0]), elementsOf(arguments[1]), std::back_inserter(elements));
  return Value::collection(kind, std::move(elements));
}

/// An OrderedSet that has the element already stays as it is.
Value inserted(const Value& collection, std::size_t index, const Value& element) {
  if (kindOf(collection) == CollectionKind::OrderedSet && occurrences(collection, element) > 0) return collection;
  const Elements& old = elementsOf(collection);
  const auto place = old.begin() + static_cast<std::ptrdiff_t>(index);
  Elements elements;
  elements.reserve(old.size() + 1);
  elements.assign(old.begin(), place);
  elements.push_back(element);
  elements.insert(elements.end(), place, old.end());
  return Value::collection(kindOf(collection), std::move(elements));
}

}  // namespace

Value size(const Arguments& arguments) {
  return integerOf(elementsOf(arguments[0]).size());
}

Value isEmpty(const Arguments& arguments) {
  return Value::boolean(elementsOf(arguments[0]).empty());
}

Value notEmpty(const Arguments& arguments) {
  return Value::boolean(!elementsOf(arguments[0]).empty());
}

Value includes(const Arguments& arguments) {
  return Value::boolean(occurrences(arguments[0], arguments[1]) > 0);
}

Value excludes(const Arguments& arguments) {
  return Value::boolean(!arguments[0].isNull() && occurrences(arguments[0], arguments[1]) == 0);
}

Value count(const Arguments& arguments) {
  return integerOf(occurrences(arguments[0], arguments[1]));
}

Value includesAll(const Arguments& arguments) {
  return eachIs(arguments, true);
}

Value excludesAll(const Arguments& arguments) {
  return eachIs(arguments, false);
}

Value sum(const Arguments& arguments) {
  return fold(arguments, add, Value(Numeric{0, arguments.result.is(TypeKind::Real)}));
}

Value smallest(const Arguments& arguments) {
  return fold(arguments, min, first(arguments));
}

Value largest(const Arguments& arguments) {
  return fold(arguments, max, first(arguments));
}

Value single(const Arguments& arguments) {
  return elementsOf(arguments[0]).size() == 1 ? first(arguments) : Value();
}

Value product(const Arguments& arguments) {
  const Value lefts = converted(arguments[0], CollectionKind::Set);
  const Value rights = converted(arguments[1], CollectionKind::Set);
  requireCollectionSize(elementsOf(lefts).size() * elementsOf(rights).size());
  CollectionBuilder pairs;
  for (const Value& left : elementsOf(lefts)) {
    for (const Value& right : elementsOf(rights)) pairs.add(Value::tuple({{"first", "second"}, {left, right}}));
  }
  return std::move(pairs).finish(CollectionKind::Set);
}

Value asSet(const Arguments& arguments) {
  return converted(arguments[0], CollectionKind::Set);
}

Value asBag(const Arguments& arguments) {
  return converted(arguments[0], CollectionKind::Bag);
}

Value asSequence(const Arguments& arguments) {
  return converted(arguments[0], CollectionKind::Sequence);
}

Value asOrderedSet(const Arguments& arguments) {
  return converted(arguments[0], CollectionKind::OrderedSet);
}

Value flatten(const Arguments& arguments) {
  CollectionBuilder flat;
  for (const Value& element : elementsOf(arguments[0])) flat.addFlattened(element);
  return std::move(flat).finish(kindOf(arguments[0]));
}

Value flattenFully(const Arguments& arguments) {
  CollectionBuilder flat;
  flat.addLeaves(arguments[0]);
  return std::move(flat).finish(kindOf(arguments[0]));
}

Value including(const Arguments& arguments) {
  return inserted(arguments[0], elementsOf(arguments[0]).size(), arguments[1]);
}

Value excluding(const Arguments& arguments) {
  Elements elements = elementsOf(arguments[0]);
  std::erase(elements, arguments[1]);
  return Value::collection(kindOf(arguments[0]), std::move(elements));
}

Value unite(const Arguments& arguments) {
  Elements elements = elementsOf(arguments[0]);
  elements.insert(elements.end(), elementsOf(arguments[1]).begin(), elementsOf(arguments[1]).end());
  const bool alike = kindOf(arguments[0]) == kindOf(arguments[1]);
  return Value::collection(alike ? kindOf(arguments[0]) : CollectionKind::Bag, std::move(elements));
}

Value intersection(const Arguments& arguments) {
  const bool alike = kindOf(arguments[0]) == kindOf(arguments[1]);
  return merged(arguments, alike ? kindOf(arguments[0]) : CollectionKind::Set, std::ranges::set_intersection);
}

Value difference(const Arguments& arguments) {
  const Value unwanted = converted(arguments[1], CollectionKind::Set);
  if (kindOf(arguments[0]) == CollectionKind::Set)
    return merged({std::array{arguments[0], unwanted}, arguments.result}, CollectionKind::Set,
                  std::ranges::set_difference);
  Elements elements = elementsOf(arguments[0]);
  std::erase_if(elements, [&](const Value& element) { return occurrences(unwanted, element) > 0; });
  return Value::collection(kindOf(arguments[0]), std::move(elements));
}

Value symmetricDifference(const Arguments& arguments) {
  return merged(arguments, CollectionKind::Set, std::ranges::set_symmetric_difference);
}

Value prepend(const Arguments& arguments) {
  return inserted(arguments[0], 0, arguments[1]);
}

Value insertAt(const Arguments& arguments) {
  const auto position = positionUpTo(elementsOf(arguments[0]).size() + 1, arguments[1]);
  return position ? inserted(arguments[0], *position - 1, arguments[2]) : Value();
}

Value slice(const Arguments& arguments) {
  const std::span elements(elementsOf(arguments[0]));
  const auto to = positionUpTo(elements.size(), arguments[2]);
  const auto from = positionUpTo(to.value_or(0), arguments[1]);
  if (!from) return {};
  const auto part = elements.first(*to).subspan(*from - 1);
  return Value::collection(kindOf(arguments[0]), {part.begin(), part.end()});
}

Value at(const Arguments& arguments) {
  const auto position = positionUpTo(elementsOf(arguments[0]).size(), arguments[1]);
  return position ? elementsOf(arguments[0])[*position - 1] : Value();
}

Value indexOf(const Arguments& arguments) {
  const Elements& elements = elementsOf(arguments[0]);
  const auto found = std::ranges::find(elements, arguments[1]);
  return found == elements.end() ? Value() : integerOf(found - elements.begin() + 1);
}

Value first(const Arguments& arguments) {
  return elementsOf(arguments[0]).empty() ? Value() : elementsOf(arguments[0]).front();
}

Value last(const Arguments& arguments) {
  return elementsOf(arguments[0]).empty() ? Value() : elementsOf(arguments[0]).back();
}

Value reverse(const Arguments& arguments) {
  const Elements& elements = elementsOf(arguments[0]);
  return Value::collection(kindOf(arguments[0]), {elements.rbegin(), elements.rend()});
}

Value setOf(const Arguments& arguments) {
  return Value::collection(CollectionKind::Set, arguments[0].isNull() ? Elements() : Elements{arguments[0]});
}

}  // namespace specimen::primitive
