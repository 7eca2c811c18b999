#pragma once

#include "read/feature.hpp"
#include "read/scope.hpp"

namespace specimen {

/// `source.role`, `source.role[sourceRole]` or `source.role[qualifier values]`
Expr checkNavigation(Scope& scope, Expr source, const Role& role, const Feature& feature);

}  // namespace specimen
