#include "search/variants/variant_proof.hpp"

#include <algorithm>

#include "normal/conditions.hpp"
#include "normal/trees.hpp"
#include "search/variants/retelling.hpp"

namespace specimen {
namespace {

/// The operands in which two expressions differ, if they differ in nothing else. What `@pre` reads is no expression
/// of its own.
std::pair<const Expr*, const Expr*> leastDifference(const Expr& one, const Expr& other) {
  const auto [mine, theirs] = std::ranges::mismatch(one.operands, other.operands,
                                                    [](const Expr& a, const Expr& b) { return isSameExpr(a, b); });
  if (mine == one.operands.end() || theirs == other.operands.end() || one.as<node::AtPre>() != nullptr ||
      mine->type != theirs->type)
    return {&one, &other};
  Expr patched = one;
  patched.operands[mine - one.operands.begin()] = *theirs;
  if (!isSameExpr(patched, other)) return {&one, &other};
  const auto inner = leastDifference(*mine, *theirs);
  return inner.first->as<node::Range>() != nullptr ? std::pair(&one, &other) : inner;
}

Expr allows(const Multiplicity& multiplicity, const Expr& count) {
  const auto compared = [&](Op op, std::int64_t bound) {
    return builtinOf(op, Type::of(TypeKind::Boolean),
                     {count, makeExpr(node::Literal{Value::integer(bound)}, count.type, {})});
  };
  Expr any = condition::constant(false);
  for (const auto& [lower, upper] : multiplicity.ranges) {
    any = condition::either(std::move(any),
                            condition::both(compared(Op::GreaterEqual, lower),
                                            upper ? compared(Op::LessEqual, *upper) : condition::constant(true)));
  }
  return any;
}

/// That some object has a number of partners which only one of the two allows. Empty where links are counted by
/// their keys, or by several objects.
std::optional<Expr> multiplicityGoal(const Model& model, const Variant& variant) {
  const EndId to = variant.site->end;
  const std::vector<EndId>& ends = model.associations[model.ends[to].association].ends;
  if (ends.size() != 2 || std::ranges::any_of(ends, [&](EndId end) { return !model.ends[end].qualifiers.empty(); }))
    return std::nullopt;
  const EndId from = model.opposite(to);
  const Type source = Type::of(model.ends[from].cls);
  const Expr partners = makeExpr(node::Navigate{from, to}, Type::of(CollectionKind::Set, Type::of(model.ends[to].cls)),
                                 {}, {makeExpr(node::Variable{0}, source, {})});
  const Expr count = builtinOf(Op::Size, Type::of(TypeKind::Integer), {partners});
  return condition::exists(condition::allInstances(source.classId()), {{"", source, 0}},
                           differenceBetween(allows(variant.site->original.multiplicity, count),
                                             allows(variant.meaning.multiplicity, count), true));
}

bool leadsToOtherState(const Model& model, const Site& site) {
  return site.kind == SiteKind::Postcondition && !model.operations[site.operation].query;
}

/// That the receiver had values before the call wherever the requirements demand them.
void addDefinedBefore(const Demands& demands, const Requirements& requirements, const Expr& self,
                      std::vector<Expr>& conditions) {
  for (const AttributeId attribute : demands.model().classes[self.type.classId()].attributes) {
    const Type& type = demands.model().attributes[attribute].type;
    if (!isBasicType(type) || demands.bounds().attributes[attribute].defined.min.value != unlimited ||
        !std::ranges::binary_search(requirements, Requirement{Need::DefinedMin, attribute.index}))
      continue;
    conditions.push_back(condition::negation(condition::isUndefined(
        makeExpr(node::AtPre{}, type, {}, {makeExpr(node::Attribute{attribute}, type, {}, {self})}))));
  }
}

/// For a postcondition, the base is the state after the call.
std::optional<Expr> bodyGoal(const Demands& demands, const Variant& variant, const Requirements& requirements) {
  const Model& model = demands.model();
  const Site& site = *variant.site;
  const bool hasTwoStates = leadsToOtherState(model, site);
  const Moment base;
  const Moment earlier{.isAllLost = hasTwoStates, .precedesBase = hasTwoStates};
  const Viewpoint view{&model, &base, &earlier};
  Reteller reteller(model);
  Bindings bindings;
  std::vector<Expr> conditions;
  for (Slot slot = 0; slot < site.frame.size(); ++slot) {
    const bool isResult =
        site.kind == SiteKind::Postcondition && slot > model.operations[site.operation].parameters.size();
    if (isResult && !hasTwoStates) {
      bindings[slot] = reteller.retell(*model.operations[site.operation].query, bindings, view);
    } else if (hasTwoStates && slot > 0 && !isResult && !isBasicType(innermost(site.frame[slot]))) {
      // The call may destroy it.
      bindings[slot] = std::nullopt;
    } else {
      bindings[slot] = reteller.anyValue(site.frame[slot]);
      conditions.push_back(condition::negation(condition::isUndefined(*bindings[slot])));
    }
  }
  if (hasTwoStates) addDefinedBefore(demands, requirements, *bindings[0], conditions);
  if (site.kind == SiteKind::Postcondition) {
    for (const Condition& each : model.operations[site.operation].preconditions) {
      if (const auto holds = reteller.retell(each.body, bindings, {&model, &earlier}))
        conditions.push_back(condition::isTrue(*holds));
    }
  }
  const std::optional<Expr> original = reteller.retell(site.original.body, bindings, view);
  const std::optional<Expr> mutated = reteller.retell(variant.meaning.body, bindings, view);
  if (!original || !mutated) return std::nullopt;
  conditions.push_back(differenceBetween(*original, *mutated, site.kind == SiteKind::Invariant || site.isContract()));
  return reteller.goalOf(std::move(conditions));
}

}  // namespace

Expr differenceBetween(Expr one, Expr other, bool onlyTruth) {
  const Type boolean = Type::of(TypeKind::Boolean);
  if (onlyTruth)
    return builtinOf(Op::Xor, boolean,
                     movedOperands(condition::isTrue(std::move(one)), condition::isTrue(std::move(other))));
  Expr areInvalid =
      condition::both(builtinOf(Op::IsInvalid, boolean, {one}), builtinOf(Op::IsInvalid, boolean, {other}));
  return condition::negation(condition::either(areSame(std::move(one), std::move(other)), std::move(areInvalid)));
}

bool agreeAnywhere(const Demands& demands, const Expr& one, const Expr& other, Comparing comparing,
                   const Control& control) {
  const Model& model = demands.model();
  const auto [mine, theirs] = leastDifference(one, other);
  Reteller reteller(model);
  Bindings bindings;
  const std::function<void(const Expr&, Slot)> bind = [&](const Expr& expr, Slot slot) {
    if (!expr.reads(slot)) return;
    for (const Expr& operand : expr.operands) bind(operand, slot);
    if (expr.as<node::Variable>() == nullptr) return;
    const auto [entry, isNew] = bindings.try_emplace(slot);
    if (isNew && !(comparing.mayHoldDestroyed && slot > 0 && !isBasicType(innermost(expr.type))))
      entry->second = reteller.anyValue(expr.type);
    if (entry->second && entry->second->type != expr.type) entry->second.reset();
  };
  for (const Expr* part : {mine, theirs}) {
    for (const Slot slot : part->freeVariables) bind(*part, slot);
  }
  const Moment base;
  const Moment earlier{.isAllLost = true, .precedesBase = true};
  const std::optional<Expr> first = reteller.retell(*mine, bindings, {&model, &base, &earlier});
  const std::optional<Expr> second = reteller.retell(*theirs, bindings, {&model, &base, &earlier});
  if (!first || !second) return false;
  const Expr goal = reteller.goalOf({differenceBetween(*first, *second, comparing.onlyTruth && mine == &one)});
  return standingOf(demands, {{}, {&goal}}, ProofEffort::Quick, control) != Standing::Open;
}

Standing standingOfVariant(const Demands& demands, const Variant& variant, const Requirements& requirements,
                           ProofEffort effort, const Control& control, ClassCounts* likelyCounts) {
  const Site& site = *variant.site;
  const bool hasBody = site.kind != SiteKind::Multiplicity;
  const std::optional<Expr> goal =
      hasBody ? bodyGoal(demands, variant, requirements) : multiplicityGoal(demands.model(), variant);
  if (hasBody && effort != ProofEffort::Deep &&
      agreeAnywhere(demands, site.original.body, variant.meaning.body,
                    {site.isContract(), leadsToOtherState(demands.model(), site)}, control))
    return Standing::ForAnyNumber;
  return goal ? standingOf(demands, {requirements, {&*goal}}, effort, control, likelyCounts) : Standing::Open;
}

}  // namespace specimen
