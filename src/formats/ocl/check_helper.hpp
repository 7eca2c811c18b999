#pragma once

#include <optional>

#include "formats/ocl/feature.hpp"
#include "formats/ocl/scope.hpp"

/// Uses of a `def` that is static, or whose context is no class.
namespace specimen {

/// Whether a value of the type has such a helper.
bool hasHelper(const Scope& scope, const Type& receiver, const Feature& feature);

/// The operands are the receiver, which has the helper, and the arguments.
Expr checkHelperCall(Scope& scope, std::vector<Expr> operands, const Feature& feature);

/// The use of a static helper of this context or, without one, of any. Nothing if there is none of that name.
/// The arguments may be checked already, as `operands` after any receiver.
std::optional<Expr> checkStaticHelper(Scope& scope, const Type* context, const Feature& feature,
                                      std::vector<Expr> operands = {});

}  // namespace specimen
