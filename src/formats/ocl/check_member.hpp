#pragma once

#include "formats/ocl/feature.hpp"
#include "formats/ocl/scope.hpp"

/// The features that depend on the model: a receiver's attributes, roles, queries and parts, and tests of its type.
namespace specimen {

bool hasMember(const Scope& scope, const Type& type, const Feature& feature);
/// The receiver's type must have the member.
Expr checkMember(Scope& scope, Expr receiver, const Feature& feature);
/// The same for a call whose operands, the receiver first, are already checked.
Expr checkQueryCall(const Scope& scope, std::vector<Expr> operands, const Feature& feature);
/// The first that takes these arguments, as they are or else coerced. For the sake of the error, it may be one that
/// does not.
OperationId overloadFor(const Scope& scope, std::span<const OperationId> overloads, std::span<const Expr> arguments);
/// The call of this very operation, in the present state.
Expr callExpr(const Scope& scope, OperationId id, std::vector<Expr> operands, const Feature& feature);

/// Whether this is `oclIsKindOf`, `selectByType`, `oclIsNew`, `oclInState` or the like.
bool isTypeOperation(const Feature& feature);
std::vector<std::string> typeOperationNames();
Expr checkTypeOperation(Scope& scope, Expr receiver, const Feature& feature);

/// The expression as read in the state that the feature asks for: the present one or, with `@pre`, the one before.
Expr inStateOf(const Feature& feature, Expr expr);

/// Without qualifier values.
Type navigationType(const Model& model, EndId from, EndId to);

/// `source.role`, `source.role[sourceRole]` or `source.role[qualifier values]`
Expr checkNavigation(Scope& scope, Expr source, const Role& role, const Feature& feature);

/// `link.role`, for an object of an association class.
Expr linkEndExpr(const Model& model, Expr link, EndId end, Span span);

// Uses of a `def` that is static, or whose context is no class.

/// Whether a value of the type has such a helper.
bool hasHelper(const Scope& scope, const Type& receiver, const Feature& feature);

/// The operands are the receiver, which has the helper, and the arguments.
Expr checkHelperCall(Scope& scope, std::vector<Expr> operands, const Feature& feature);

/// The use of a static helper of this context or, without one, of any. Nothing if there is none of that name.
/// The arguments may be checked already, as `operands` after any receiver.
std::optional<Expr> checkStaticHelper(Scope& scope, const Type* context, const Feature& feature,
                                      std::vector<Expr> operands = {});

}  // namespace specimen
