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

/// The names of all standard operations, for suggestions.
std::vector<std::string> libraryNames();

/// The operation's value, for any arguments of its signature, null included. `result` is the static type of the call.
/// Throws LimitReached if the value is too large.
Value apply(Op op, std::span<const Value> arguments, const Type& result);

}  // namespace specimen
