#pragma once

#include <span>

#include "formats/syntax/syntax.hpp"

namespace specimen {

/// The parts of a Feature node: `name[keys]@pre(arguments)`, where all but the name are optional.
struct Feature {
  Feature(const Syntax& feature, Span wholeText)
      : name(feature[0]),
        keys(feature.all(SyntaxKind::Brackets)),
        atPre(feature.find(SyntaxKind::AtPre)),
        parentheses(feature.find(SyntaxKind::Arguments)),
        span(wholeText) {}

  const Syntax& name;
  std::vector<const Syntax*> keys;
  const Syntax* atPre;
  const Syntax* parentheses;
  Span span;  ///< With the source, if one is written.

  bool is(std::string_view other) const { return name.text() == other; }
  bool isCall() const { return parentheses != nullptr; }
  std::span<const Syntax> arguments() const {
    return isCall() ? std::span<const Syntax>(parentheses->children) : std::span<const Syntax>();
  }
};

}  // namespace specimen
