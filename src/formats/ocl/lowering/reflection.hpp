#pragma once

#include <string>
#include <vector>

#include "formats/ocl/feature.hpp"
#include "formats/ocl/scope.hpp"

/// What every object has in OMG's dialect, such as `oclContainer`, and on Ecore the operations of EObject.
namespace specimen {

bool isReflection(const Scope& scope, const Feature& feature);
Expr checkReflection(Scope& scope, Expr receiver, const Feature& feature);

/// For suggestions.
std::vector<std::string> reflectionNames(const Scope& scope);

}  // namespace specimen
