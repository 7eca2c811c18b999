#pragma once

#include <string_view>

#include "model/metamodel.hpp"

namespace specimen {

/// What a text stands for as a value, or as one of the values, of the attribute. Throws InputError at `place`.
Value valueOfXmiText(const Model& model, AttributeId attribute, std::string_view text, Span place);

}  // namespace specimen
