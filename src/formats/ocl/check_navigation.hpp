#pragma once

#include "formats/ocl/feature.hpp"
#include "formats/ocl/scope.hpp"

namespace specimen {

/// Without qualifier values.
Type navigationType(const Model& model, EndId from, EndId to);

/// `source.role`, `source.role[sourceRole]` or `source.role[qualifier values]`
Expr checkNavigation(Scope& scope, Expr source, const Role& role, const Feature& feature);

/// `link.role`, for an object of an association class.
Expr linkEndExpr(const Model& model, Expr link, EndId end, Span span);

}  // namespace specimen
