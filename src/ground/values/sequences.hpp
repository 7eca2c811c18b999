#pragma once

#include <span>
#include <vector>

#include "ground/values/sym.hpp"

/// The order of symbolic collections. A Set or Bag is taken in the order in which it prints.
namespace specimen {

/// The group's items, with whatever keys it takes to give their order.
std::vector<Item> withOrder(const Group& group);
/// The group's items in their order, without keys. It costs a cubic number of gates if the order is open.
std::vector<Item> inOrder(Circuit& circuit, const Group& group);

/// Whether item `one` comes before item `other`, supposing that both are present.
Lit comesBefore(Circuit& circuit, std::span<const Item> items, std::size_t one, std::size_t other);
/// For each item, its index from 1, supposing that it is present.
std::vector<Sym> indicesOf(Circuit& circuit, std::span<const Item> items);

/// Each is null for an empty group.
Sym firstOf(Circuit& circuit, const Group& group);
Sym lastOf(Circuit& circuit, const Group& group);

std::vector<Item> reversed(Circuit& circuit, const Group& group);
std::vector<Item> concatenate(std::vector<Item> front, const std::vector<Item>& back);
/// Drops each item that repeats an earlier one.
std::vector<Item> firstOccurrences(Circuit& circuit, std::vector<Item> items);

/// Equality of two Sequences, or of two OrderedSets.
Lit sameOrder(Circuit& circuit, const Group& left, const Group& right);

}  // namespace specimen
