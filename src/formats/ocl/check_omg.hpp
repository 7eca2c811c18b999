#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/ocl/feature.hpp"
#include "formats/ocl/scope.hpp"

/// What only OMG's dialect can spell. It is all put in terms of nodes that both dialects have.
namespace specimen {

/// The operations that have no row in the library's table, for suggestions.
std::vector<std::string> loweredNames();

/// The standard operation of that name, where its operands need converting or completing first.
std::optional<Expr> adaptedCall(const Scope& scope, std::string_view name, Span span, std::vector<Expr>& operands);

/// `?.` and `?->`. `step` checks what follows, on a source that is not null and has no null element.
Expr checkSafely(Scope& scope, Expr source, Span span, const std::function<Expr(Expr)>& step);

/// Whether the expression ends in a feature of this name.
bool endsIn(const Syntax& expression, std::string_view name);

}  // namespace specimen
