#pragma once

#include <optional>
#include <string>
#include <string_view>

/// The metamodels that come with Eclipse, as far as others build on them.
namespace specimen {

inline constexpr std::string_view ecoreUri = "http://www.eclipse.org/emf/2002/Ecore";
inline constexpr std::string_view extendedMetaDataUri = "http:///org/eclipse/emf/ecore/util/ExtendedMetaData";

enum class Builtin { Ecore, XmlTypes, UmlTypes };

std::optional<Builtin> builtinAt(std::string_view uri);

/// Most models only refer to Ecore's classes. With all their features, a search would fill those too.
enum class EcoreFeatures { Names, All };

/// As an `.ecore` file.
std::string builtinText(Builtin builtin, EcoreFeatures features = EcoreFeatures::Names);

}  // namespace specimen
