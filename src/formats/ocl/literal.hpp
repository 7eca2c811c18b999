#pragma once

#include <string>

#include "model/model.hpp"

namespace specimen {

/// OCL on one line that gives exactly this value in Specimen and, as far as its numbers reach, in USE.
/// `type` is that of the place which holds the value.
std::string literalOf(const Model& model, const Value& value, const Type& type);

/// The object's name or, where that would be read as something else, a look-up by name.
std::string referenceTo(const Model& model, const Identity& object);

/// "2.5", or "1 / 3" if no decimal is exact.
std::string realLiteral(const Number& number);

/// A String literal on one line.
std::string quote(std::string_view text);

/// Whether the name is in ASCII, and a keyword neither of OCL nor of SOIL, for USE or for Specimen.
bool isPlainName(std::string_view name);
inline bool isReservedInOmg(std::string_view name) {
  return name == "invalid" || name == "elseif";
}

}  // namespace specimen
