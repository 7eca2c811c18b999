#pragma once

#include "formats/ocl/feature.hpp"
#include "formats/ocl/scope.hpp"

namespace specimen {

/// Whether this is a call of `iterate`, `forAll`, `select` or another iterator.
bool isLoop(const Feature& feature);
std::vector<std::string> loopNames();

/// `source` is a collection.
Expr checkLoop(Scope& scope, Expr source, const Feature& feature);

/// `source->collect(element | body)`
Expr collectExpr(const Scope& scope, Expr source, Binding element, Expr body, Span span);

}  // namespace specimen
