#include "engine/variants/regression.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "engine/reachable_expressions.hpp"
#include "model/ocl/expr_shapes.hpp"
#include "normal/conditions.hpp"

namespace specimen {
namespace {

/// What cannot be said of the base. The nearest expression of a basic type becomes an unknown.
struct NoRegression {};

/// Whether the node itself may read something else in that state than in the base.
bool readsChange(const Model& model, const Expr& expr, const StateDelta& delta) {
  if (const auto* field = expr.as<node::Attribute>())
    return delta.isAllLost || delta.lostAttributes.contains(field->attribute) ||
           delta.writes.contains(field->attribute);
  if (const auto* instances = expr.as<node::AllInstances>()) {
    return delta.isAllLost || std::ranges::any_of(delta.absences, [&](const StateDelta::Absence& each) {
             return classesOverlap(model, instances->cls, each.object.type.classId());
           });
  }
  if (const std::optional<AssociationId> association = associationReadBy(model, expr)) {
    if (delta.isAllLost || delta.lostLinks.contains(*association) || delta.linkEdits.contains(*association))
      return true;
    const bool hasOthers = !delta.lostLinks.empty() || !delta.linkEdits.empty() || !delta.absences.empty() ||
                           !delta.writes.empty() || !delta.lostAttributes.empty();
    return !hasOnlyPairs(model, *association) && hasOthers;
  }
  return expr.as<node::InState>() != nullptr || expr.as<node::ObjectNamed>() != nullptr;
}

/// Rules for an expression may rely on the declared types of its operands.
Expr asType(Expr value, const Type& type, Slot unused) {
  if (value.type == type) return value;
  return makeExpr(node::Let{{"", type, unused}}, type, {}, movedOperands(std::move(value), variableOf(unused, type)));
}

Expr afterWrites(Expr field, const std::vector<StateDelta::Write>& writes) {
  const Expr object = field.operands.front();
  const Type type = field.type;
  for (const StateDelta::Write& write : writes) {
    const bool isThat = isSameExpr(object, write.object);
    field = guarded(isThat ? write.guard : condition::both(write.guard, areSame(object, write.object)), write.value,
                    std::move(field), type);
  }
  return field;
}

Expr afterLinkEdits(const Model& model, Expr partners, const std::vector<StateDelta::LinkEdit>& edits) {
  const auto* step = partners.as<node::Navigate>();
  const Type type = partners.type;
  if (step == nullptr || !type.is(TypeKind::Collection) || type.collection != CollectionKind::Set) throw NoRegression();
  const std::size_t from = model.ends[step->from].position;
  const Expr source = partners.operands.front();
  for (const StateDelta::LinkEdit& edit : edits) {
    if (nodeCount(partners) > budgets::largestRegression) throw NoRegression();
    Expr edited = builtinOf(edit.inserts ? Op::Including : Op::Excluding, type, {partners, edit.ends[1 - from]});
    partners = guarded(condition::both(edit.guard, areSame(source, edit.ends[from])), std::move(edited),
                       std::move(partners), type);
  }
  return partners;
}

/// Null unless all receivers run the same.
const Expr* onlyDefinitionOf(const Model& model, const Expr& use) {
  const Type& receiver = use.operands.front().type;
  if (!isObjectType(model, receiver)) return nullptr;
  if (const auto* field = use.as<node::Attribute>()) return &*model.attributes[field->attribute].derivation;
  const OperationId called = use.as<node::Call>()->operation;
  const OperationId run = model.dispatch(called, receiver.classId());
  const auto runsOther = [&](ClassId cls) { return model.dispatch(called, cls) != run; };
  if (!model.operations[run].query || std::ranges::any_of(model.classes[receiver.classId()].descendants, runsOther))
    return nullptr;
  return &*model.operations[run].query;
}

}  // namespace

std::optional<AssociationId> associationReadBy(const Model& model, const Expr& expr) {
  if (const auto* step = expr.as<node::Navigate>()) return model.ends[step->to].association;
  if (const auto* step = expr.as<node::LinkObjects>()) return model.ends[step->from].association;
  if (const auto* step = expr.as<node::LinkEnd>()) return model.ends[step->end].association;
  if (const auto* links = expr.as<node::AllLinks>()) return links->association;
  return std::nullopt;
}

bool hasOnlyPairs(const Model& model, AssociationId association) {
  const Association& declared = model.associations[association];
  return isUnqualifiedBinary(model, association) && !declared.linkClass && !model.isComputed(association) &&
         std::ranges::all_of(declared.ends, [&](EndId id) {
           const End& end = model.ends[id];
           return end.subsets.empty() && end.subsettedBy.empty() && end.redefines.empty() && end.redefinedBy.empty();
         });
}

Expr guarded(const Expr& guard, Expr then, Expr otherwise, const Type& type) {
  if (isLiteral(guard, Value::boolean(true)) && then.type == type) return then;
  return makeExpr(node::If{}, type, {}, movedOperands(guard, std::move(then), std::move(otherwise)));
}

Expr areSame(Expr one, Expr other) {
  return condition::isTrue(
      builtinOf(Op::Equal, Type::of(TypeKind::Boolean), movedOperands(std::move(one), std::move(other))));
}

bool Regressor::runsRedefined(const Expr& expr) const {
  bool runs = false;
  if (redefined_.empty()) return runs;
  forEachRunBy(model_, {&expr}, [&](const Expr& part) { runs = runs || redefined_.contains(&part); });
  return runs;
}

std::optional<Expr> Regressor::regress(const Expr& expr, const Bindings& bindings, const Viewpoint& view) {
  try {
    return regressed(expr, {bindings}, view);
  } catch (const NoRegression&) {
    return std::nullopt;
  }
}

Expr Regressor::regressed(const Expr& expr, const Scope& scope, const Viewpoint& view) {
  try {
    Expr exact = regressedExactly(expr, scope, view);
    if (exact.operands.empty() || nodeCount(exact) <= budgets::largestRegression) return exact;
    throw NoRegression();
  } catch (const NoRegression&) {
    const auto varies = [&](Slot slot) { return scope.iterators.contains(slot); };
    if (!isBasicType(expr.type) || std::ranges::any_of(expr.freeVariables, varies)) throw;
    return abstractionOf(expr, view);
  }
}

Expr Regressor::abstractionOf(const Expr& expr, Viewpoint view) {
  if (!runsRedefined(expr)) view.model = &model_;
  for (const AbstractTerm& known : abstractTerms_) {
    if (known.view.model == view.model && known.view.now == view.now && isSameExpr(known.original, expr))
      return known.variable;
  }
  abstractTerms_.push_back({expr, view, anyValue(expr.type)});
  if (expr.is(Op::Size) || expr.is(Op::Count) || expr.is(Op::Length)) sizes_.push_back(abstractTerms_.back().variable);
  return abstractTerms_.back().variable;
}

Expr Regressor::regressedExactly(const Expr& expr, const Scope& scope, const Viewpoint& view) {
  if (const auto* variable = expr.as<node::Variable>()) {
    const auto bound = scope.bindings.find(variable->slot);
    if (bound == scope.bindings.end()) return constantOf(Value(), expr.type);
    return bound->second ? asType(*bound->second, expr.type, nextSlot_++) : throw NoRegression();
  }
  const bool isEarlier = expr.as<node::AtPre>() != nullptr;
  if (expr.as<node::IsNew>() != nullptr || (isEarlier && view.before == nullptr)) throw NoRegression();
  const Expr& own = isEarlier ? expr.operands.front() : expr;
  Expr head = makeExpr(own.node, own.type, own.span);
  const std::vector<Binding*> variables = bindingsOf(head.node);
  if (isEarlier && !variables.empty()) throw NoRegression();
  std::vector<Expr> operands = mapped(std::span(own.operands).first(own.operands.size() - (variables.empty() ? 0 : 1)),
                                      [&](const Expr& operand) { return regressed(operand, scope, view); });
  if (variables.empty())
    return read(head, std::move(operands), scope.depth, isEarlier ? Viewpoint{view.model, view.before} : view);
  Scope inner = scope;
  for (Binding* variable : variables) {
    inner.iterators.insert(variable->slot);
    const Expr& renamed = inner.bindings[variable->slot].emplace(anyValue(variable->type));
    variable->slot = renamed.as<node::Variable>()->slot;
  }
  operands.push_back(regressed(own.operands.back(), inner, view));
  return makeExpr(std::move(head.node), own.type, own.span, std::move(operands));
}

/// The node of `expr`, in that state, on operands that are regressed already.
Expr Regressor::read(const Expr& expr, std::vector<Expr> operands, int depth, const Viewpoint& view) {
  const StateDelta& delta = *view.now;
  Expr plain = makeExpr(expr.node, expr.type, expr.span, std::move(operands));
  const auto* field = expr.as<node::Attribute>();
  const bool isCall = expr.as<node::Call>() != nullptr;
  if (delta.precedesBase && (field != nullptr || isCall) && isBasicType(expr.type))
    return makeExpr(node::AtPre{}, expr.type, expr.span, movedOperands(std::move(plain)));
  if (isCall || (field != nullptr && model_.attributes[field->attribute].derivation)) {
    bool isAffected = runsRedefined(plain);
    forEachRunBy(model_, {&plain},
                 [&](const Expr& part) { isAffected = isAffected || readsChange(model_, part, delta); });
    return isAffected ? inlined(plain, depth, view) : plain;
  }
  const std::optional<AssociationId> association = associationReadBy(model_, expr);
  if (association && !hasOnlyPairs(model_, *association) && !redefined_.empty()) throw NoRegression();
  if (!readsChange(model_, expr, delta)) return plain;
  if (delta.isAllLost) throw NoRegression();
  if (field != nullptr && !delta.lostAttributes.contains(field->attribute))
    return afterWrites(std::move(plain), delta.writes.at(field->attribute));
  if (expr.as<node::AllInstances>() != nullptr) return withoutAbsent(std::move(plain), delta);
  if (!association || delta.lostLinks.contains(*association) || !hasOnlyPairs(model_, *association))
    throw NoRegression();
  return afterLinkEdits(model_, std::move(plain), delta.linkEdits.at(*association));
}

Expr Regressor::inlined(const Expr& use, int depth, const Viewpoint& view) {
  const Expr* definition = onlyDefinitionOf(*view.model, use);
  if (definition == nullptr || depth >= budgets::deepestInlining) throw NoRegression();
  Scope scope{.depth = depth + 1};
  Expr fails = condition::isUndefined(use.operands.front());
  for (Slot slot = 0; slot < use.operands.size(); ++slot) {
    scope.bindings[slot] = use.operands[slot];
    scope.iterators.insert(slot);
    if (slot > 0 && model_.dialect == Dialect::Omg)
      fails = condition::either(std::move(fails),
                                builtinOf(Op::IsInvalid, Type::of(TypeKind::Boolean), {use.operands[slot]}));
  }
  return guarded(fails, constantOf(Value::failure(model_.dialect), use.type), regressed(*definition, scope, view),
                 use.type);
}

Expr Regressor::withoutAbsent(Expr instances, const StateDelta& delta) {
  const Type type = instances.type;
  const Expr each = anyValue(type.element());
  Expr isThere = condition::constant(true);
  for (const auto& [guard, object] : delta.absences) {
    if (classesOverlap(model_, type.element().classId(), object.type.classId()))
      isThere = condition::both(std::move(isThere), condition::negation(condition::both(guard, areSame(each, object))));
  }
  return makeExpr(node::Loop{LoopKind::Select, {{"", each.type, each.as<node::Variable>()->slot}}}, type, {},
                  movedOperands(std::move(instances), std::move(isThere)));
}

Expr Regressor::goalOf(std::vector<Expr> conditions) const {
  Expr goal = condition::constant(true);
  for (Expr& each : conditions) goal = condition::both(std::move(goal), std::move(each));
  for (const Expr& size : sizes_) {
    if (!goal.reads(size.as<node::Variable>()->slot)) continue;
    const Expr zero = constantOf(Value::integer(0), size.type);
    Expr isNatural = condition::isNotTrue(builtinOf(Op::Less, goal.type, {size, zero}));
    goal = condition::both(std::move(goal), std::move(isNatural));
  }
  SlotMap lowest;
  for (const Slot slot : goal.freeVariables) lowest.emplace(slot, lowest.size());
  return withLowestSlots(std::move(goal), static_cast<Slot>(lowest.size()), lowest);
}

}  // namespace specimen
