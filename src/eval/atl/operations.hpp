#pragma once

#include <span>

#include "eval/atl/heap.hpp"

/// ATL's standard operations on values. Those that mean what they do in OCL are rows of OCL's library.
namespace specimen::atl {

struct Operands {
  std::span<const Value> values;  ///< The receiver first.
  const Heap& heap;

  const Value& operator[](std::size_t index) const { return values[index]; }
};

struct StandardOperation {
  std::string_view name;
  Basic receiver;
  /// A letter for each argument: Integer, Number, String, Collection, Map, Type, or '.' for any value.
  std::string_view arguments;
  Value (*function)(const Operands&);
};

/// The one that is declared for exactly this type, or nullptr.
const StandardOperation* findStandard(std::string_view name, Basic receiver);
/// Fails unless the arguments are as the letters say.
void requireArguments(std::string_view name, std::string_view letters, const Operands& operands);
/// For suggestions.
std::vector<std::string> standardNames(const RuntimeType& receiver);

}  // namespace specimen::atl
