#include "engine/local/finishing.hpp"

#include <algorithm>
#include <cmath>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "ground/space/domain.hpp"
#include "normal/conditions.hpp"
#include "normal/normal_form.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// Asks that the number of objects with the condition stands in this relation to `count`. From then on, no other
/// preference may take it further from that.
void preferCount(LocalContext& context, Repairer& repairer, ClassId cls, const Expr& condition, Op relation,
                 std::int64_t count, int mostFailures) {
  const Expr all = condition::allInstances(cls);
  const Expr chosen = makeExpr(node::Loop{LoopKind::Select, {{"", Type::of(cls), 0}}}, all.type, {}, {all, condition});
  const std::size_t known = context.rules.size();
  const RuleId goal = context.rules.addPreference(sizeIs(chosen, relation, count));
  for (const RuleId rule : context.rules.ids()) {
    if (rule.index >= known) context.monitor.activate(rule);
  }
  const std::set<AttributeId>& read = context.rules[goal].attributes;
  context.newestAttributes.assign(read.begin(), read.end());
  repairer.prefer({goal}, mostFailures, Freedom::Erasing);
}

void varyLiterals(LocalContext& context, Repairer& repairer, AttributeId attribute) {
  const Attribute& declared = context.model.attributes[attribute];
  const std::vector<Value> literals = literalValues(context.model, declared.type);
  if (literals.size() < 2) return;
  const std::vector<ObjectId> holders = context.state.objectsOfKind(declared.owner);
  const auto fewest = static_cast<std::int64_t>(budgets::rarestLiterals * static_cast<double>(holders.size()) /
                                                static_cast<double>(literals.size() - 1));
  const Expr read = makeExpr(node::Attribute{attribute}, declared.type, {}, {variableOf(0, Type::of(declared.owner))});
  std::map<Value, std::int64_t> counts;
  for (const ObjectId holder : holders) ++counts[context.state.value(holder, attribute)];
  for (const Value& literal : literals) {
    // The samplers' own shares are uneven on purpose, so only what the constraints have made rare is helped.
    if (counts[literal] >= (literals.size() == 2 ? fewest : (fewest + 1) / 2)) continue;
    preferCount(context, repairer, declared.owner, condition::equals(read, literal), Op::GreaterEqual, fewest,
                budgets::failuresOfPreference);
  }
}

}  // namespace

bool bringToTotal(LocalContext& context, Linker& linker, Repairer& repairer, std::int64_t total) {
  const auto excess = [&] {
    return static_cast<std::int64_t>(context.state.size() - context.demands.facts().size()) - total;
  };
  const auto weightOf = [&](ClassId cls) { return static_cast<double>(context.census.start[cls]) + 0.1; };
  std::vector<ClassId> classes = filtered(
      context.model.classes.ids(), [&](ClassId cls) { return context.census.least[cls] < context.census.most[cls]; });
  double weights = 0;
  for (const ClassId cls : classes) weights += weightOf(cls);
  for (int failures = 0; excess() != 0 && !classes.empty() && failures < budgets::failuresOfShare;) {
    double left = weights * context.random.fraction();
    std::size_t chosen = 0;
    while (chosen + 1 < classes.size() && (left -= weightOf(classes[chosen])) >= 0) ++chosen;
    const std::int64_t before = excess();
    const auto change = [&] {
      if (before < 0) return linker.create(classes[chosen]).has_value();
      const auto object = context.state.anyOf(classes[chosen], context.random);
      return object && linker.destroy(*object);
    };
    repairer.tryMove(change, Freedom::Objects, 2 * budgets::movesPerChain + failures / 16);
    failures = std::abs(excess()) < std::abs(before) ? failures / 2 : failures + 1;
  }
  return excess() == 0;
}

void steerDefinedValues(LocalContext& context, Mover& mover, Repairer& repairer) {
  const auto& distributions = context.steering.values.distributions;
  for (const auto& [attribute, distribution] : distributions) {
    for (const RuleId id : context.rules.definitionsOf(attribute)) {
      const Rule& rule = context.rules[id];
      context.newestAttributes =
          filtered(rule.attributes, [&](AttributeId read) { return !distributions.contains(read); });
      if (context.newestAttributes.empty()) continue;
      for (const ObjectId object : context.state.objectsOfKind(*rule.cls)) {
        const Want want = Want::be(context.samplers.draw(context.state, object, attribute, context.random));
        for (int left = 3; left > 0 && !want.isMetBy(context.state.value(object, attribute)); --left)
          repairer.tryMove([&] { return mover.steer(id, object, want); }, Freedom::Newest, budgets::movesPerChain);
      }
    }
  }
}

void meetShares(LocalContext& context, Repairer& repairer) {
  const std::size_t required = context.rules.size();
  for (const Share& share : context.steering.shares) {
    preferCount(context, repairer, share.cls, normalise(context.model, share.condition), Op::Equal,
                std::llround(share.part * static_cast<double>(context.state.countOfKind(share.cls))),
                budgets::failuresOfShare);
  }
  std::set<AttributeId> steered;
  for (const RuleId rule : context.rules.ids()) {
    if (rule.index >= required)
      steered.insert(context.rules[rule].attributes.begin(), context.rules[rule].attributes.end());
  }
  for (const AttributeId attribute : context.demands.storedAttributes()) {
    if (!steered.contains(attribute) && !context.steering.values.distributions.contains(attribute))
      varyLiterals(context, repairer, attribute);
  }
}

std::optional<std::vector<ObjectId>> violate(LocalContext& context, Repairer& repairer, InvariantId invariant,
                                             std::int64_t objects) {
  std::vector<RuleId> rules;
  for (const RuleId id : context.rules.ids()) {
    const Rule& rule = context.rules[id];
    if (rule.isAggregate()) continue;
    // The preferences have been met, and a few objects hardly change that.
    if (!rule.origin) context.monitor.excuse(id);
    if (rule.origin == Requirement{Need::Invariant, invariant.index}) rules.push_back(id);
  }
  std::vector<ObjectId> culprits;
  std::int64_t broken = 0;
  for (int failures = 0; broken < objects && !rules.empty() && failures < budgets::failuresOfShare;) {
    // Some invariants cannot break for one object alone, as one on pairs cannot.
    if (failures == budgets::failuresOfPreference) {
      for (const RuleId each : rules) context.monitor.excuse(each);
    }
    const RuleId id = context.random.pick(rules);
    const Rule& rule = context.rules[id];
    const auto object = rule.cls ? context.state.anyOf(*rule.cls, context.random) : ObjectId();
    if (!object || context.monitor.isInverted({id, *object})) {
      ++failures;
      continue;
    }
    const Instance instance{id, *object};
    context.monitor.invert(instance, true);
    context.newestAttributes.assign(rule.attributes.begin(), rule.attributes.end());
    if (repairer.prefer(instance, budgets::chainsPerVisit * (1 + failures / 16), Freedom::Erasing)) {
      ++broken;
      if (rule.kind == RuleKind::Key)
        culprits.push_back(context.aggregates.bucket(id, context.aggregates.bucketOf(id, *object)).front());
      if (rule.cls) culprits.push_back(*object);
    } else {
      context.monitor.invert(instance, false);
      ++failures;
    }
  }
  std::ranges::sort(culprits);
  culprits.erase(std::ranges::unique(culprits).begin(), culprits.end());
  return broken > 0 ? std::optional(culprits) : std::nullopt;
}

}  // namespace specimen
