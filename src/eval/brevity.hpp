#pragma once

#include <span>
#include <string>

#include "model/values/value.hpp"

/// Expressions and values that are cut to fit a line.
namespace specimen {

/// Without comments and line breaks.
std::string briefText(Span expression);
/// A collection that is cut says how many more elements it has.
std::string briefValue(const Value& value);
std::string briefList(std::span<const Value> values);

}  // namespace specimen
