#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "model/model.hpp"

/// Expressions together with what their variables stand for, so that a value can be followed through `let`,
/// iterators, query operations and derived attributes to where it comes from.
namespace specimen {

struct Local;
using Locals = std::shared_ptr<const Local>;

struct ScopedExpr {
  const Expr* expr = nullptr;
  Locals scope;

  const Expr* operator->() const { return expr; }
};

/// A variable, and through `outer` all others in its scope.
struct Local {
  Slot slot = 0;
  ScopedExpr source;  ///< What it is, or is each element of. Without an expression, it may be any value.
  Locals outer;
};

ScopedExpr operandOf(const ScopedExpr& parent, std::size_t operand);

ScopedExpr bodyOf(const Invariant& invariant);

/// Calls `visit` on the expression, on all below it and on the definitions that they use.
void forEachScoped(const Model& model, const ScopedExpr& root, const std::function<void(const ScopedExpr&)>& visit);

/// The expressions whose values, or elements, become this one's unchanged: the branches of an `if`, the body of a
/// `collect`, and so on.
std::vector<ScopedExpr> originsOf(const Model& model, const ScopedExpr& root);

std::optional<AttributeId> storedAttributeOf(const Model& model, const Expr& expr);
/// The stored attributes among the origins.
std::vector<AttributeId> attributesBehind(const Model& model, const ScopedExpr& root);

}  // namespace specimen
