#pragma once

#include <string>
#include <vector>

#include "formats/ecore/ecore_files.hpp"
#include "model/metamodel.hpp"

/// What EMF keeps of XML Schema, in annotations with the source `ExtendedMetaData`.
namespace specimen {

/// Nothing if the element has no such detail.
std::optional<std::string> extendedMetaData(const XmlElement& element, std::string_view key);

/// The data type, and then those that it restricts, one after the other.
std::vector<const XmlElement*> withBaseTypes(EcoreFiles& files, const XmlElement& dataType);

/// A rule on each value of an attribute.
struct Facet {
  std::string name;       ///< XML Schema's, such as "maxLength".
  std::string demand;     ///< In words: "to be at most 5 long".
  std::string condition;  ///< In OCL, with `value` for the value.
};

/// Those of the attribute's data type and of its base types. Throws InputError for one that makes no sense.
std::vector<Facet> facetsOf(EcoreFiles& files, const XmlElement& dataType, const Model& model, AttributeId attribute,
                            const std::string& value);

}  // namespace specimen
