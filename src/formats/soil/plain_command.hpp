#pragma once

#include <optional>

#include "formats/ocl/plain_value.hpp"

namespace specimen {

/// A statement with the effect of the one that `checkCommand` would make of the line, if that is a sound `!new`,
/// `!create`, `!insert` or assignment to an attribute, with nothing in it but names and plain values.
std::optional<Statement> plainCommand(Span line, const Scope& scope, PlainValues& values);

}  // namespace specimen
