#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/variant_reader.hpp"

/// The mutation operators, as edits to text. docs/mutation.md lists them.
namespace specimen {

struct Edit {
  std::string operatorName;
  Span span;
  std::string text;
  Multiplicity multiplicity;  ///< What the text says, if the site is one.
};

/// Operator by operator, and for each from the outside in. Some may be ill typed, and some may give the same text.
std::vector<Edit> editsOf(const Site& site, std::span<const std::string> operators, VariantReader& reader);

}  // namespace specimen
