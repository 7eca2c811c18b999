#include "engine/variants/variant_proof.hpp"

#include <algorithm>
#include <ranges>

#include "engine/reachable_expressions.hpp"
#include "engine/variants/miter.hpp"
#include "engine/variants/regression.hpp"
#include "normal/conditions.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// The two, and then again and again the operands in which they differ, if they differ in nothing else. What `@pre`
/// reads is no expression of its own.
std::vector<std::pair<const Expr*, const Expr*>> pathToDifference(const Expr& first, const Expr& second) {
  std::vector<std::pair<const Expr*, const Expr*>> path{{&first, &second}};
  for (;;) {
    const auto [one, other] = path.back();
    const auto [mine, theirs] = std::ranges::mismatch(one->operands, other->operands,
                                                      [](const Expr& a, const Expr& b) { return isSameExpr(a, b); });
    if (mine == one->operands.end() || theirs == other->operands.end() || one->as<node::AtPre>() != nullptr ||
        mine->type != theirs->type)
      return path;
    Expr patched = *one;
    patched.operands[mine - one->operands.begin()] = *theirs;
    if (!isSameExpr(patched, *other)) return path;
    path.emplace_back(&*mine, &*theirs);
  }
}

bool partsAgree(const Demands& demands, const Expr& one, const Expr& other, Comparing comparing,
                const Control& control) {
  const Model& model = demands.model();
  Regressor regressor(model);
  Bindings bindings;
  const std::function<void(const Expr&, Slot)> bind = [&](const Expr& expr, Slot slot) {
    if (!expr.reads(slot)) return;
    for (const Expr& operand : expr.operands) bind(operand, slot);
    if (expr.as<node::Variable>() == nullptr) return;
    const auto [entry, isNew] = bindings.try_emplace(slot);
    if (isNew && !(comparing.mayHoldDestroyed && slot > 0 && !isBasicType(innermost(expr.type))))
      entry->second = regressor.anyValue(expr.type);
  };
  for (const Expr* part : {&one, &other}) {
    for (const Slot slot : part->freeVariables) bind(*part, slot);
  }
  const StateDelta base;
  const StateDelta earlier{.isAllLost = true, .precedesBase = true};
  const std::optional<Expr> first = regressor.regress(one, bindings, {&model, &base, &earlier});
  const std::optional<Expr> second = regressor.regress(other, bindings, {&model, &base, &earlier});
  return first && second &&
         std::ranges::all_of(waysToDiffer(*first, *second, comparing.onlyTruth), [&](const Expr& way) {
           const Expr goal = regressor.goalOf({way});
           return isQuicklyProved(demands, {{}, {&goal}}, control);
         });
}

Expr allows(const Multiplicity& multiplicity, const Expr& partners) {
  Expr any = condition::constant(false);
  for (const auto& [lower, upper] : multiplicity.ranges) {
    Expr isNotTooMany = upper ? sizeIs(partners, Op::LessEqual, *upper) : condition::constant(true);
    any = condition::either(std::move(any),
                            condition::both(sizeIs(partners, Op::GreaterEqual, lower), std::move(isNotTooMany)));
  }
  return any;
}

/// That some object has a number of partners which only one of the two allows. Empty where links are counted by
/// their keys, or by several objects.
std::vector<Expr> multiplicityGoals(const Model& model, const Variant& variant) {
  const EndId to = variant.site->end;
  if (!isUnqualifiedBinary(model, model.ends[to].association)) return {};
  const EndId from = model.opposite(to);
  const Type source = Type::of(model.ends[from].cls);
  const Expr partners = makeExpr(node::Navigate{from, to}, Type::of(CollectionKind::Set, Type::of(model.ends[to].cls)),
                                 {}, {variableOf(0, source)});
  std::vector<Expr> goals = waysToDiffer(allows(variant.site->original.multiplicity, partners),
                                         allows(variant.meaning.multiplicity, partners), true);
  for (Expr& goal : goals)
    goal = condition::exists(condition::allInstances(source.classId()), {{"", source, 0}}, std::move(goal));
  return goals;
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

/// Empty if they cannot be stated. For a postcondition, the base is the state after the call.
std::vector<Expr> bodyGoals(const Demands& demands, const Variant& variant, const Requirements& requirements) {
  const Model& model = demands.model();
  const Site& site = *variant.site;
  const bool hasTwoStates = leadsToOtherState(model, site);
  const StateDelta base;
  const StateDelta earlier{.isAllLost = hasTwoStates, .precedesBase = hasTwoStates};
  const Viewpoint view{&model, &base, &earlier};
  Regressor regressor(model);
  Bindings bindings;
  std::vector<Expr> conditions;
  for (Slot slot = 0; slot < site.frame.size(); ++slot) {
    const bool isResult =
        site.kind == SiteKind::Postcondition && slot > model.operations[site.operation].parameters.size();
    if (isResult && !hasTwoStates) {
      bindings[slot] = regressor.regress(*model.operations[site.operation].query, bindings, view);
    } else if (hasTwoStates && slot > 0 && !isResult && !isBasicType(innermost(site.frame[slot]))) {
      // The call may destroy it.
      bindings[slot] = std::nullopt;
    } else {
      bindings[slot] = regressor.anyValue(site.frame[slot]);
      conditions.push_back(condition::negation(condition::isUndefined(*bindings[slot])));
    }
  }
  if (hasTwoStates) addDefinedBefore(demands, requirements, *bindings[0], conditions);
  if (site.kind == SiteKind::Postcondition) {
    for (const Condition& each : model.operations[site.operation].preconditions) {
      if (const auto holds = regressor.regress(each.body, bindings, {&model, &earlier}))
        conditions.push_back(condition::isTrue(*holds));
    }
  }
  const std::optional<Expr> original = regressor.regress(site.original.body, bindings, view);
  const std::optional<Expr> mutated = regressor.regress(variant.meaning.body, bindings, view);
  if (!original || !mutated) return {};
  std::vector<Expr> goals = waysToDiffer(*original, *mutated, site.kind == SiteKind::Invariant || site.isContract());
  for (Expr& goal : goals) {
    conditions.push_back(std::move(goal));
    goal = regressor.goalOf(conditions);
    conditions.pop_back();
  }
  return goals;
}

/// The invariant's variant as a condition on its context objects. If that is equivalent, so is the whole.
std::pair<Site, Meaning> forOneContext(const Variant& variant) {
  Site site = *variant.site;
  for (const Binding& variable : variablesBoundBy(site.original.body)) site.frame.push_back(variable.type);
  site.original.body = variant.site->original.body.operands.back();
  return {site, {variant.meaning.body.operands.back()}};
}

}  // namespace

std::vector<Expr> waysToDiffer(const Expr& one, const Expr& other, bool onlyTruth) {
  const Type boolean = Type::of(TypeKind::Boolean);
  std::vector<Expr> ways;
  if (onlyTruth || (one.type == boolean && other.type == boolean)) {
    ways.push_back(condition::both(condition::isTrue(one), condition::isNotTrue(other)));
    ways.push_back(condition::both(condition::isTrue(other), condition::isNotTrue(one)));
  }
  if (onlyTruth) return ways;
  Expr areInvalid =
      condition::both(builtinOf(Op::IsInvalid, boolean, {one}), builtinOf(Op::IsInvalid, boolean, {other}));
  Expr differ = condition::negation(condition::either(areSame(one, other), std::move(areInvalid)));
  if (!ways.empty())
    differ = condition::both(condition::either(condition::isUndefined(one), condition::isUndefined(other)),
                             std::move(differ));
  ways.push_back(std::move(differ));
  return ways;
}

bool agreeAnywhere(const Demands& demands, const Expr& one, const Expr& other, Comparing comparing,
                   const Control& control) {
  const auto path = pathToDifference(one, other);
  bool isLeast = true;
  for (const auto& [mine, theirs] : path | std::views::reverse) {
    const bool isCondition = mine->type.is(TypeKind::Boolean);
    if (mine->as<node::Range>() != nullptr || !(std::exchange(isLeast, false) || isCondition)) continue;
    if (partsAgree(demands, *mine, *theirs, {comparing.onlyTruth && mine == &one, comparing.mayHoldDestroyed}, control))
      return true;
    if (isCondition) break;
  }
  return false;
}

Requirements bearingOn(const Demands& demands, const Variant& variant, Requirements requirements) {
  const Model& model = demands.model();
  std::set<AssociationId> read;
  if (variant.site->kind == SiteKind::Multiplicity) read.insert(model.ends[variant.site->end].association);
  forEachRunBy(model, {&variant.site->original.body, &variant.meaning.body}, [&](const Expr& expr) {
    if (const std::optional<AssociationId> association = associationReadBy(model, expr)) read.insert(*association);
  });
  std::erase_if(requirements, [&](const Requirement& each) {
    if (each.need == Need::Multiplicity) return !read.contains(model.ends[each.id<EndId>()].association);
    return isUpperBound(each) || each.need == Need::NonEmpty || each.need == Need::ClassMin ||
           each.need == Need::LinkMin;
  });
  return requirements;
}

Standing standingOfVariant(const Demands& demands, const Variant& variant, const Requirements& requirements,
                           ProofEffort effort, const Control& control, ClassCounts* likelyCounts) {
  const Site& site = *variant.site;
  const auto standingOfAll = [&](const std::vector<Expr>& goals, ClassCounts* likely) {
    Standing least = goals.empty() ? Standing::Open : Standing::ForAnyNumber;
    for (auto goal = goals.begin(); goal != goals.end() && least != Standing::Open; ++goal)
      least = std::min(least, standingOf(demands, {requirements, {&*goal}}, effort, control, likely));
    return least;
  };
  if (site.kind == SiteKind::Multiplicity)
    return standingOfAll(multiplicityGoals(demands.model(), variant), likelyCounts);
  if (effort != ProofEffort::Deep &&
      agreeAnywhere(demands, site.original.body, variant.meaning.body,
                    {site.isContract(), leadsToOtherState(demands.model(), site)}, control))
    return Standing::ForAnyNumber;
  if (site.kind == SiteKind::Invariant) {
    const auto [narrower, meaning] = forOneContext(variant);
    const Standing standing = standingOfAll(bodyGoals(demands, {&narrower, meaning}, requirements), nullptr);
    if (standing != Standing::Open || effort == ProofEffort::Least) return standing;
  }
  return standingOfAll(bodyGoals(demands, variant, requirements), likelyCounts);
}

}  // namespace specimen
