#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace specimen {

struct Overload {
  Op op;
  Type result;
};

/// The standard operation or operator of this name that takes these types, receiver first.
std::optional<Overload> findOverload(const Model& model, std::string_view name, std::span<const Type> arguments);

/// Whether, in OMG's dialect, the operation first takes its last operand out of an OrderedSet that has it.
bool movesElement(Op op);

/// The names of all standard operations, for suggestions.
std::vector<std::string> libraryNames(Dialect dialect);

/// The operation's value, for any arguments of its signature, even undefined. `result` is the static type of the call.
/// Throws LimitReached if the value is too large.
Value apply(Op op, std::span<const Value> arguments, const Type& result, Dialect dialect = Dialect::Use);

}  // namespace specimen
