#include "ground/collection_operations.hpp"

#include <algorithm>
#include <array>

#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "eval/library/library.hpp"
#include "ground/values/collections.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/invalid.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/numbers.hpp"
#include "ground/values/sequences.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

Sym boolean(Circuit& circuit, Lit holds) {
  return symOf(circuit, Truth::of(holds));
}

Lit isLess(Circuit& circuit, const Sym& left, const Sym& right) {
  return compare(circuit, Op::Less, left, right).yes;
}
Lit isAtMost(Circuit& circuit, const Sym& left, const Sym& right) {
  return compare(circuit, Op::LessEqual, left, right).yes;
}

Lit includes(Circuit& circuit, const Group& group, const Sym& element) {
  return memberships(circuit, group.items, std::array{Item{always, element}}).front();
}

/// The items whose literal in `conditions` has the value `wanted`.
std::vector<Item> filtered(Circuit& circuit, std::vector<Item> items, std::span<const Lit> conditions, bool wanted) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i].guard = circuit.both(items[i].guard, wanted ? conditions[i] : !conditions[i]);
  }
  return items;
}

/// The items of `group` that are in `other`, or those that are not.
std::vector<Item> sieve(Circuit& circuit, const Group& group, const Group& other, bool inOther) {
  return filtered(circuit, group.items, memberships(circuit, other.items, group.items), inOther);
}

Group excluding(Circuit& circuit, const Group& group, const Sym& element) {
  return {group.kind, sieve(circuit, group, {CollectionKind::Bag, {{always, element}}}, false)};
}

/// What an element adds to a collection: nothing, if a Set or OrderedSet has it.
std::vector<Item> addition(Circuit& circuit, const Group& group, const Sym& element) {
  return {{isUnique(group.kind) ? !includes(circuit, group, element) : always, element}};
}

Sym appended(Circuit& circuit, const Group& group, const Sym& element) {
  std::vector<Item> items = concatenate(group.items, addition(circuit, group, element));
  // Sorting a Set's choices by value keeps it from growing with every step of a recursion.
  if (group.kind == CollectionKind::Set && element.isChoice()) {
    items.back().guard = always;
    return collect(circuit, group.kind, std::move(items));
  }
  return symOf(Group{group.kind, std::move(items)});
}

Sym elementAt(Circuit& circuit, const Group& group, const Sym& index) {
  const std::vector<Item> items = withOrder(group);
  const std::vector<Sym> indices = indicesOf(circuit, items);
  std::vector<Guarded<Sym>> found;
  found.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    found.push_back({circuit.both(items[i].guard, equal(circuit, indices[i], index)), items[i].value});
  }
  return mergeOrNull(circuit, std::move(found));
}

Sym indexOf(Circuit& circuit, const Group& group, const Sym& element) {
  Group places{CollectionKind::Sequence, withOrder(group)};
  const std::vector<Sym> indices = indicesOf(circuit, places.items);
  const std::vector<Lit> found = matches(circuit, places.items, element);
  for (std::size_t i = 0; i < found.size(); ++i) places.items[i] = {found[i], indices[i], places.items[i].keys};
  return firstOf(circuit, places);
}

Sym slice(Circuit& circuit, const Group& group, const Sym& first, const Sym& last) {
  std::vector<Item> items = withOrder(group);
  const std::vector<Lit> inside = mapped(indicesOf(circuit, items), [&](const Sym& index) {
    return circuit.both(isAtMost(circuit, first, index), isAtMost(circuit, index, last));
  });
  const Lit inRange = circuit.all({isLess(circuit, Sym(Value::integer(0)), first), isAtMost(circuit, first, last),
                                   isAtMost(circuit, last, symOf(Tally{guardsOf(items)}))});
  return choose(circuit, inRange, symOf(Group{group.kind, filtered(circuit, std::move(items), inside, true)}), Sym());
}

Sym insertAt(Circuit& circuit, const Group& group, const Sym& index, const Sym& element) {
  const std::vector<Item> items = withOrder(group);
  std::vector<Lit> inFront;
  for (const Sym& own : indicesOf(circuit, items)) inFront.push_back(isLess(circuit, own, index));
  Group result{group.kind,
               concatenate(concatenate(filtered(circuit, items, inFront, true), addition(circuit, group, element)),
                           filtered(circuit, items, inFront, false))};
  Tally pastTheEnd{guardsOf(items)};
  pastTheEnd.counted.push_back(always);
  const Lit allowed = circuit.all(
      {isLess(circuit, Sym(Value::integer(0)), index), isAtMost(circuit, index, symOf(std::move(pastTheEnd)))});
  return choose(circuit, allowed, symOf(std::move(result)), Sym());
}

Sym single(Circuit& circuit, const Group& group) {
  const Lit isAlone = atMost(circuit, guardsOf(group.items), 1);
  return mergeOrNull(circuit, mapped(group.items, [&](const Item& item) {
                       return Guarded<Sym>{circuit.both(isAlone, item.guard), item.value};
                     }));
}

Sym product(Circuit& circuit, const Group& left, const Group& right) {
  const std::vector<Item> seconds = distinct(circuit, right.items);
  Group pairs;
  for (const Item& first : distinct(circuit, left.items)) {
    circuit.spend(seconds.size());
    for (const Item& second : seconds) {
      pairs.items.push_back({circuit.both(first.guard, second.guard),
                             symOf(Record{{.names = {"first", "second"}}, {first.value, second.value}})});
    }
  }
  return symOf(std::move(pairs));
}

Sym convert(Circuit& circuit, const Group& group, CollectionKind kind) {
  std::vector<Item> items = isOrdered(kind) ? withOrder(group) : group.items;
  return isUnique(group.kind) ? symOf(Group{kind, std::move(items)}) : collect(circuit, kind, std::move(items));
}

/// The library decides which kind of collection two make; a sample tells.
CollectionKind kindOfResult(Op op, const Group& left, const Group& right, const Type& result) {
  const std::array sample{Value::collection(left.kind, {}), Value::collection(right.kind, {})};
  return apply(op, sample, result).asCollection()->kind;
}

Sym combine(Circuit& circuit, Op op, const Group& left, const Group& right, const Type& result) {
  switch (op) {
    case Op::IncludesAll:
      return boolean(circuit, !circuit.any(guardsOf(sieve(circuit, right, left, false))));
    case Op::ExcludesAll:
      return boolean(circuit, !circuit.any(guardsOf(sieve(circuit, right, left, true))));
    case Op::Product:
      return product(circuit, left, right);
    case Op::Union:
      return collect(circuit, kindOfResult(op, left, right, result),
                     concatenate(left.items, isOrdered(left.kind) ? withOrder(right) : right.items));
    case Op::Intersection: {
      const CollectionKind kind = kindOfResult(op, left, right, result);
      if (kind == CollectionKind::Bag) return symOf(Group{kind, commonOccurrences(circuit, left, right)});
      return convert(circuit, {left.kind, sieve(circuit, left, right, true)}, kind);
    }
    case Op::Difference:
      return symOf(Group{left.kind, sieve(circuit, left, right, false)});
    default:
      return collect(circuit, left.kind,
                     concatenate(sieve(circuit, left, right, false), sieve(circuit, right, left, false)));
  }
}

bool takesTwoCollections(Op op) {
  return op == Op::IncludesAll || op == Op::ExcludesAll || op == Op::Product || op == Op::Union ||
         op == Op::Intersection || op == Op::Difference || op == Op::SymmetricDifference;
}

Sym applyToGroup(Circuit& circuit, Op op, const Group& group, std::span<const Sym> rest, const Type& result) {
  switch (op) {
    case Op::Size:
      return symOf(Tally{guardsOf(group.items)});
    case Op::IsEmpty:
      return boolean(circuit, !circuit.any(guardsOf(group.items)));
    case Op::NotEmpty:
      return boolean(circuit, circuit.any(guardsOf(group.items)));
    case Op::Includes:
      return boolean(circuit, includes(circuit, group, rest[0]));
    case Op::Excludes:
      return boolean(circuit, !includes(circuit, group, rest[0]));
    case Op::Count:
      return symOf(Tally{matches(circuit, group.items, rest[0])});
    case Op::Sum:
      return sumOf(circuit, group, result);
    case Op::Smallest:
    case Op::Largest:
      return extremeOf(circuit, op, group);
    case Op::Single:
      return single(circuit, group);
    case Op::AsSet:
      return convert(circuit, group, CollectionKind::Set);
    case Op::AsBag:
      return convert(circuit, group, CollectionKind::Bag);
    case Op::AsSequence:
      return convert(circuit, group, CollectionKind::Sequence);
    case Op::AsOrderedSet:
      return convert(circuit, group, CollectionKind::OrderedSet);
    case Op::Flatten:
      return collect(circuit, group.kind, flattenOnce(circuit, group.items, isOrdered(group.kind), true));
    case Op::Including:
    case Op::Append:
      return appended(circuit, group, rest[0]);
    case Op::Prepend:
      return symOf(Group{group.kind, concatenate(addition(circuit, group, rest[0]), group.items)});
    case Op::Excluding:
      return symOf(excluding(circuit, group, rest[0]));
    case Op::InsertAt:
      return choose(circuit, isNull(rest[1]), Sym(), insertAt(circuit, group, rest[0], rest[1]));
    case Op::Slice:
      return slice(circuit, group, rest[0], rest[1]);
    case Op::At:
      return elementAt(circuit, group, rest[0]);
    case Op::IndexOf:
      return indexOf(circuit, group, rest[0]);
    case Op::First:
      return firstOf(circuit, group);
    case Op::Last:
      return lastOf(circuit, group);
    case Op::Reverse:
      return symOf(Group{group.kind, reversed(circuit, group)});
    case Op::Shuffle:
      return symOf(group);
    default:
      throw InternalError("not a collection operation");
  }
}

/// Where an operation that picks an element finds one.
Lit findsElement(Circuit& circuit, Op op, const Group& group, std::span<const Sym> rest) {
  const std::vector<Lit> guards = guardsOf(group.items);
  if (op != Op::At) return op == Op::Single ? exactly(circuit, guards, 1) : circuit.any(guards);
  return circuit.both(isLess(circuit, Sym(Value::integer(0)), rest[0]),
                      isAtMost(circuit, rest[0], symOf(Tally{guards})));
}

Sym applyToGroupInOmg(Circuit& circuit, Op op, Group group, std::span<const Sym> rest, const Type& result) {
  if (op == Op::Flatten) return collect(circuit, group.kind, flattenFully(circuit, group.items, isOrdered(group.kind)));
  if (movesElement(op) && group.kind == CollectionKind::OrderedSet) group = excluding(circuit, group, rest.back());
  const Sym value =
      op == Op::InsertAt ? insertAt(circuit, group, rest[0], rest[1]) : applyToGroup(circuit, op, group, rest, result);
  const bool mayPickNull =
      (op == Op::At || op == Op::First || op == Op::Last || op == Op::Single) &&
      std::ranges::any_of(group.items, [](const Item& item) { return isNull(item.value) != never; });
  return mayPickNull ? invalidWhere(circuit, !findsElement(circuit, op, group, rest), value)
                     : failingAs(Dialect::Omg, circuit, value);
}

}  // namespace

bool isCollectionOperation(Op op) {
  return op >= Op::Size && op <= Op::Shuffle;
}

Sym applyToCollection(Circuit& circuit, Op op, std::span<const Sym> arguments, const Type& result, Dialect dialect) {
  // What becomes of a null collection does not depend on the other arguments, so the library can say.
  const auto withNullCollection = [&](const Value& receiver) {
    std::vector<Value> sample(arguments.size());
    sample.front() = receiver;
    return Sym(apply(op, sample, result, dialect));
  };
  return mapCases(circuit, arguments.front(), [&](const Case& receiver) {
    const auto group = receiver.group();
    if (!group) return withNullCollection(Value());
    if (!takesTwoCollections(op)) {
      return dialect == Dialect::Omg ? applyToGroupInOmg(circuit, op, *group, arguments.subspan(1), result)
                                     : applyToGroup(circuit, op, *group, arguments.subspan(1), result);
    }
    return mapCases(circuit, arguments[1], [&](const Case& argument) {
      const auto other = argument.group();
      return other ? combine(circuit, op, *group, *other, result)
                   : withNullCollection(Value::collection(group->kind, {}));
    });
  });
}

}  // namespace specimen
