#pragma once

#include <span>
#include <vector>

#include "ground/values/sym.hpp"

/// What symbolic collections do whatever their order.
namespace specimen {

/// For each item: whether it is present and equal to `element`.
std::vector<Lit> matches(Circuit& circuit, std::span<const Item> items, const Sym& element);
/// For each of `wanted`: whether its value is among `items`, be it present itself or not.
std::vector<Lit> memberships(Circuit& circuit, std::span<const Item> items, std::span<const Item> wanted);

/// Each value once, in no particular order.
std::vector<Item> distinct(Circuit& circuit, std::span<const Item> items);
/// Whether the present items all differ.
Lit allDiffer(Circuit& circuit, std::span<const Item> items);

/// The collection of these items, without the repeats that a Set or OrderedSet drops.
Sym collect(Circuit& circuit, CollectionKind kind, std::vector<Item> items);
/// Each item that is a collection gives way to its elements. `keepNull`: whether one that is null stays.
std::vector<Item> flattenOnce(Circuit& circuit, std::span<const Item> items, bool ordered, bool keepNull);
/// The same at every depth. Null stays.
std::vector<Item> flattenFully(Circuit& circuit, std::vector<Item> items, bool ordered);

/// Equality of two Sets, or of two Bags.
Lit sameElements(Circuit& circuit, const Group& left, const Group& right);
/// A Bag with each element as often as both have it.
std::vector<Item> commonOccurrences(Circuit& circuit, const Group& left, const Group& right);

}  // namespace specimen
