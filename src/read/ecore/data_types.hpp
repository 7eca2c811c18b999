#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/metamodel.hpp"

namespace specimen {

struct DataType {
  Type type;
  EcoreAttribute traits;
  Value unsetValue;
};

/// What an EDataType is in OCL: by its Java class or, if it has none, by its name.
DataType dataTypeFor(std::string_view name, std::string_view javaClass);

inline constexpr std::string_view ecoreUri = "http://www.eclipse.org/emf/2002/Ecore";

/// The metamodels that come with Eclipse, as far as others build on them.
enum class Builtin { Ecore, XmlTypes, UmlTypes };

std::optional<Builtin> builtinAt(std::string_view uri);
/// As an `.ecore` file.
std::string builtinText(Builtin builtin);

}  // namespace specimen
