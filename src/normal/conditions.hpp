#pragma once

#include "model/model.hpp"

/// Boolean expressions made of others. Those that have no span stand for nothing that the user wrote.
#include <span>

namespace specimen::condition {

/// What a quantifier over the class ranges over.
Expr allInstances(ClassId cls);
Expr constant(bool truth);

Expr negation(Expr operand);
Expr both(Expr left, Expr right);
Expr either(Expr left, Expr right);
/// False where the operand is false or undefined.
Expr isTrue(Expr operand);
/// True where the operand is false or undefined.
Expr isNotTrue(Expr operand);
Expr isUndefined(Expr operand);
Expr equals(Expr operand, const Value& value);
/// Never undefined.
Expr haveValues(std::span<const Term> terms, std::span<const Value> values);
Expr exists(Expr source, std::vector<Binding> variables, Expr body);
Expr let(Binding variable, Expr value, Expr body);

/// That `body` is true for some objects in the invariant's variables.
Expr forSomeContext(const Invariant& invariant, Expr body);
/// Never undefined.
Expr holds(const Invariant& invariant);
/// That there is an object of exactly this class.
Expr hasObjects(ClassId cls);
Expr hasLinks(const Model& model, AssociationId association);

}  // namespace specimen::condition
