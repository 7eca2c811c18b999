#pragma once

#include <map>

#include "formats/syntax/syntax.hpp"
#include "formats/xmi/xml.hpp"
#include "model/variant.hpp"

namespace specimen {

/// Where an `.ecore` file states the bounds of its references.
class MultiplicityEdits {
 public:
  /// A node that spans the attributes of the reference whose name stands there.
  const Syntax& syntaxOf(Span name);
  /// The edit that gives it this multiplicity, in which one bound differs.
  std::pair<Span, std::string> editFor(const Site& site, const Multiplicity& multiplicity);

 private:
  const XmlElement& elementNamedAt(Span name);

  std::map<const SourceFile*, XmlDocument> documents_;
  std::map<const XmlElement*, Syntax> nodes_;
};

}  // namespace specimen
