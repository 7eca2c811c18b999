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
  Type type;
  ScopedExpr source;       ///< Without an expression, the variable may be any value of its type.
  bool isElement = false;  ///< It is each element of the source, not the source itself.
  Locals outer;
};

Locals localOf(const ScopedExpr& user, Slot slot);
/// Whether the operand is in the scope of variables that its parent binds.
bool isBody(const Expr& parent, std::size_t operand);
ScopedExpr operandOf(const ScopedExpr& parent, std::size_t operand);
/// What a call, under any receiver, or a derived attribute stands for. Empty for any other expression.
std::vector<ScopedExpr> definitionsOf(const Model& model, const ScopedExpr& use);

ScopedExpr bodyOf(const Invariant& invariant);

/// Calls `visit` on the expression, on all below it and on the definitions that they use.
void forEachScoped(const Model& model, const ScopedExpr& root, const std::function<void(const ScopedExpr&)>& visit);

/// The expressions whose values, or elements, become this one's unchanged: the branches of an `if`, the body of a
/// `collect`, and so on. Those that `isFinal` accepts are not looked into.
std::vector<ScopedExpr> originsOf(const Model& model, const ScopedExpr& root,
                                  const std::function<bool(const Expr&)>& isFinal = {});

std::optional<AttributeId> storedAttributeOf(const Model& model, const Expr& expr);
/// The stored attributes among the origins.
std::vector<AttributeId> attributesBehind(const Model& model, const ScopedExpr& root);

}  // namespace specimen
