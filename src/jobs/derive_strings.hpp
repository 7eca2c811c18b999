#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/attribute_uses.hpp"

namespace specimen {

/// Made-up strings for an attribute that is used in this way: of the lengths around those that are tested, with the
/// fragments and characters that are looked for, that match the patterns, in both cases, and as numbers near `numbers`.
/// Of each shape there are `copies`.
std::vector<std::string> stringsFor(const AttributeUse& use, std::size_t copies, std::span<const Number> numbers);

/// The text in upper case, in lower case, and with only its first letter in upper case.
std::vector<std::string> casesOf(const std::string& text);

}  // namespace specimen
