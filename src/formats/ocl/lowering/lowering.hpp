#pragma once

#include <string>
#include <vector>

#include "formats/ocl/check_expr.hpp"

namespace specimen {

/// Makes the parts of an expression that no text stands for.
class Lowering {
 public:
  Lowering(const Scope& scope, Span whole) : scope_(scope), nowhere_{whole.file, whole.begin, whole.begin} {}

  const Model& model() const { return scope_.model; }
  Span nowhere() const { return nowhere_; }

  Expr null() const;
  Expr invalid() const;
  Expr text(std::string value) const;
  Expr truth(bool value) const;
  Expr read(const Binding& variable) const { return variableExpr(variable, nowhere_); }

  /// The operands must fit.
  template <class... Exprs>
  Expr call(std::string_view name, Exprs... exprs) const {
    std::vector<Expr> operands = operandsOf(std::move(exprs)...);
    return libraryCall(scope_, name, nowhere_, operands).value();
  }

  Expr as(CollectionKind kind, Expr collection) const;
  /// A test or a cast.
  Expr typeOp(TypeOpKind kind, const Type& target, Expr value) const;
  Expr choose(Expr condition, Expr then, Expr otherwise) const;
  /// `select` or `any`.
  Expr filter(LoopKind kind, Expr source, Binding element, Expr condition) const;
  /// A balanced `or`, so that it stays shallow. There must be a condition.
  Expr anyOf(std::span<Expr> conditions) const;

 private:
  const Scope& scope_;
  Span nowhere_;
};

Expr letExpr(Binding variable, Expr value, Expr body, Span span);

/// The classes with objects of that type.
std::vector<ClassId> classesOfType(const Model& model, const Type& type);

}  // namespace specimen
