#include "formats/ecore/multiplicity_edits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace specimen {

const XmlElement& MultiplicityEdits::elementNamedAt(Span name) {
  const auto& elements = documents_.try_emplace(name.file, *name.file).first->second.elements();
  return *std::prev(
      std::ranges::upper_bound(elements, name.begin, {}, [](const XmlElement& each) { return each.name.begin; }));
}

const Syntax& MultiplicityEdits::syntaxOf(Span name) {
  const XmlElement& element = elementNamedAt(name);
  const Span whole{name.file, element.name.end, element.attributes.back().value.end + 1};
  return nodes_[&element] = {.kind = SyntaxKind::Multiplicity, .span = whole};
}

std::pair<Span, std::string> MultiplicityEdits::editFor(const Site& site, const Multiplicity& multiplicity) {
  const bool movesLower = multiplicity.lower() != site.original.multiplicity.lower();
  const char* const name = movesLower ? "lowerBound" : "upperBound";
  const std::string text =
      fmt::format("{}=\"{}\"", name, movesLower ? multiplicity.lower() : multiplicity.upper().value_or(-1));
  if (const XmlAttribute* written = elementNamedAt(site.span).attribute(name))
    return {{site.span.file, written->name.begin, written->value.end + 1}, text};
  return {{site.span.file, site.span.end + 1, site.span.end + 1}, " " + text};
}

}  // namespace specimen
