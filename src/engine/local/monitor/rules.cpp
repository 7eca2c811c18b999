#include "engine/local/monitor/rules.hpp"

#include <algorithm>
#include <charconv>
#include <functional>
#include <ranges>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "eval/evaluation.hpp"
#include "model/navigation.hpp"
#include "model/objects/link_order.hpp"
#include "model/ocl/join.hpp"
#include "normal/conditions.hpp"
#include "normal/normal_form.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

Expr predicate(Op op, Expr operand) {
  return builtinOf(op, Type::of(TypeKind::Boolean), movedOperands(std::move(operand)));
}

bool readsOwn(const Expr& expr, Slot self, AttributeId attribute) {
  const auto* read = expr.as<node::Attribute>();
  if (read != nullptr && read->attribute == attribute && isVariable(expr.operands[0], self)) return true;
  return std::ranges::any_of(expr.operands, [&](const Expr& operand) { return readsOwn(operand, self, attribute); });
}

/// Conditions that are all true exactly where this one is. Each can be mended as soon as what it reads is filled in.
std::vector<Expr> conjunctsOf(const Expr& condition) {
  if (condition.is(Op::IsTrue)) return conjunctsOf(condition.operands[0]);
  if (condition.is(Op::And)) {
    std::vector<Expr> all = conjunctsOf(condition.operands[0]);
    std::ranges::move(conjunctsOf(condition.operands[1]), std::back_inserter(all));
    return all;
  }
  const auto* let = condition.as<node::Let>();
  const bool distributes = condition.is(Op::Or) || condition.is(LoopKind::ForAll) || let != nullptr;
  if (!distributes || nodeCount(condition.operands[0]) > budgets::mostCopiedGuard) return {condition};
  const std::vector<Expr> inner = conjunctsOf(condition.operands[1]);
  if (inner.size() == 1 || (condition.is(Op::Or) && condition.operands[0].is(Op::And))) return {condition};
  return mapped(inner, [&](const Expr& conjunct) {
    if (let != nullptr && !conjunct.reads(let->variable.slot)) return conjunct;
    return makeExpr(condition.node, condition.type, condition.span, {condition.operands[0], conjunct});
  });
}

/// Adds the largest parts that read at most one of the two variables. False if the rest reads the state.
bool addTermsOf(const Expr& expr, Slot one, Slot other, std::vector<const Expr*>& terms) {
  if (!expr.reads(one) || !expr.reads(other)) {
    if (!expr.operands.empty()) terms.push_back(&expr);
    return true;
  }
  return (expr.as<node::Builtin>() != nullptr || expr.as<node::If>() != nullptr) &&
         std::ranges::all_of(expr.operands,
                             [&](const Expr& operand) { return addTermsOf(operand, one, other, terms); });
}

std::vector<Expr> partsOfKey(const Expr& key) {
  return key.as<node::TupleLiteral>() != nullptr ? key.operands : std::vector{key};
}

}  // namespace

bool scansAClass(const Expr& expr) {
  return expr.as<node::AllInstances>() != nullptr || std::ranges::any_of(expr.operands, scansAClass);
}

Expr substituted(const Expr& expr, Slot variable, const Expr& value) {
  if (!expr.reads(variable)) return expr;
  if (isVariable(expr, variable)) return value;
  return makeExpr(expr.node, expr.type, expr.span,
                  mapped(expr.operands, [&](const Expr& operand) { return substituted(operand, variable, value); }));
}

RuleBook::RuleBook(const Demands& demands, Table<ClassId, std::int64_t> expected)
    : demands_(demands),
      model_(demands.model()),
      expected_(std::move(expected)),
      definitions_(model_.attributes.size()) {
  for (const Requirement& requirement : demands.all()) {
    origin_ = requirement;
    addRequirement(requirement);
  }
  origin_.reset();
}

void RuleBook::addRequirement(const Requirement& requirement) {
  const Bounds& bounds = demands_.bounds();
  switch (requirement.need) {
    case Need::Invariant: {
      const Expr& form = normalFormOf(model_).invariant(requirement.id<InvariantId>());
      const bool isNegated = bounds.invariants[requirement.id<InvariantId>()].value == InvariantUse::Negate;
      freeSlot_ = 0;
      reserveSlotsOf(form);
      return split(isNegated ? normalise(model_, condition::isNotTrue(form)) : form, std::nullopt, 0);
    }
    case Need::Multiplicity:
      return addMultiplicity(requirement.id<EndId>());
    case Need::Subsets: {
      unsure_.insert(requirement);
      const auto end = requirement.id<EndId>();
      if (model_.associations[model_.ends[end].association].ends.size() != 2) return;
      const ClassId cls = model_.ends[model_.opposite(end)].cls;
      const auto partnersAt = [&](EndId to) {
        return navigation({model_.opposite(to), to}, variableOf(0, Type::of(cls)), true);
      };
      for (const EndId wider : model_.ends[end].subsets) {
        if (model_.ends[wider].isUnion) continue;
        split(builtinOf(Op::IncludesAll, Type::of(TypeKind::Boolean), {partnersAt(wider), partnersAt(end)}), cls, 0);
      }
      return;
    }
    case Need::DefinedMin:
    case Need::DefinedMax: {
      const CountBounds& defined = bounds.attributes[requirement.id<AttributeId>()].defined;
      const bool isMin = requirement.need == Need::DefinedMin;
      return addDefinedCount(requirement.id<AttributeId>(), isMin ? Op::GreaterEqual : Op::LessEqual,
                             (isMin ? defined.min : defined.max).value);
    }
    case Need::NoCycles:
    case Need::NoSharing:
      // No new link breaks them.
      if (demands_.facts().size() > 0) unsure_.insert(requirement);
      return;
    default:
      if (!requirement.isGiven() && !requirement.isDomain()) unsure_.insert(requirement);
  }
}

void RuleBook::addMultiplicity(EndId end) {
  const End& declared = model_.ends[end];
  const bool isPlain = hasSimpleLinks(model_, declared.association);
  if (!isPlain) unsure_.insert(*origin_);
  if (model_.associations[declared.association].ends.size() != 2) return;
  const Multiplicity& multiplicity = declared.multiplicity;
  // No new link passes an upper bound.
  if (isPlain && multiplicity.lower() == 0 && multiplicity.ranges.size() == 1 &&
      demands_.givenLinks(declared.association).empty())
    return;
  const EndId from = model_.opposite(end);
  const ClassId cls = model_.ends[from].cls;
  const Expr partners = navigation({from, end}, variableOf(0, Type::of(cls)), true);
  std::optional<Expr> fits;
  for (const Multiplicity::Range& range : multiplicity.ranges) {
    Expr within = sizeIs(partners, Op::GreaterEqual, range.lower);
    if (range.upper && model_.ends[from].qualifiers.empty())
      within = condition::both(std::move(within), sizeIs(partners, Op::LessEqual, *range.upper));
    fits = fits ? condition::either(std::move(*fits), std::move(within)) : std::move(within);
  }
  add({.kind = isPlain ? RuleKind::Degree : RuleKind::Condition, .cls = cls, .expr = std::move(*fits), .end = end});
}

void RuleBook::addDefinedCount(AttributeId attribute, Op relation, std::int64_t count) {
  const Attribute& declared = model_.attributes[attribute];
  const Type owner = Type::of(declared.owner);
  Expr isDefined =
      predicate(Op::IsDefined, makeExpr(node::Attribute{attribute}, declared.type, {}, {variableOf(0, owner)}));
  if (count != unlimited) {
    const Type integer = Type::of(TypeKind::Integer);
    add({.expr = builtinOf(relation, Type::of(TypeKind::Boolean),
                           {countOf(declared.owner, 0, isDefined), constantOf(Value::integer(count), integer)})});
  } else if (declared.type.is(TypeKind::Class) || declared.type.is(TypeKind::Tuple)) {
    // Only for these may a sampler be at a loss.
    unsure_.insert(*origin_);
  }
}

RuleId RuleBook::addPreference(const Expr& condition) {
  reserveSlotsOf(condition);
  return add({.expr = withAggregates(condition, false)});
}

void RuleBook::split(const Expr& condition, std::optional<ClassId> cls, Slot self) {
  for (const Expr& conjunct : conjunctsOf(condition)) addConjunct(conjunct, cls, self);
}

void RuleBook::addConjunct(const Expr& condition, std::optional<ClassId> cls, Slot self) {
  if (cls && !condition.reads(self) && expectedOfKind(*cls) > 0) return addConjunct(condition, std::nullopt, 0);
  if (condition.is(LoopKind::IsUnique) && addKey(condition, cls, self)) return;
  if (condition.is(LoopKind::ForAll)) {
    const auto* all = condition.operands[0].as<node::AllInstances>();
    if (!cls && all != nullptr) return split(condition.operands[1], all->cls, iteratorOf(condition).slot);
    if (cls && splitAtParts(condition, *cls, self)) return;
  }
  if (cls && addPairwise(condition, *cls, self)) return;
  Rule rule{.cls = cls, .self = self, .expr = withAggregates(condition, cls.has_value())};
  if (cls) defineIfPossible(rule);
  add(std::move(rule));
}

/// What a whole asks of all its parts, each part asks of itself: a change then costs the same however many there are.
bool RuleBook::splitAtParts(const Expr& loop, ClassId cls, Slot self) {
  const Expr& source = loop.operands[0];
  const auto back = wayBack(source);
  if (!back || !isVariable(source.operands[0], self) || model_.ends[back->to].cls != cls) return false;
  const Binding& part = iteratorOf(loop);
  const ClassId partClass = model_.ends[back->from].cls;
  const Expr whole = navigation(*back, variableOf(part.slot, Type::of(partClass)), false);
  split(condition::either(condition::isUndefined(whole), substituted(loop.operands[1], self, whole)), partClass,
        part.slot);
  return true;
}

bool RuleBook::addKey(const Expr& loop, std::optional<ClassId> cls, Slot self) {
  const Binding& element = iteratorOf(loop);
  const Expr* source = &loop.operands.front();
  Rule rule{.kind = RuleKind::Key,
            .self = element.slot,
            .expr = condition::constant(true),
            .keys = partsOfKey(loop.operands[1])};
  if (source->is(LoopKind::Select) && iteratorOf(*source).slot == element.slot) {
    rule.expr = source->operands[1];
    source = &source->operands.front();
  }
  if (cls && (rule.expr.reads(self) || loop.operands[1].reads(self))) return false;
  if (const auto* all = source->as<node::AllInstances>()) {
    rule.cls = all->cls;
  } else if (const auto back = wayBack(*source);
             back && cls && isVariable(source->operands[0], self) && model_.ends[back->to].cls == *cls &&
             model_.ends[back->from].multiplicity.upper().value_or(budgets::shortScan + 1) > budgets::shortScan) {
    rule.cls = model_.ends[back->from].cls;
    rule.keys.push_back(navigation(*back, variableOf(element.slot, Type::of(*rule.cls)), false));
    rule.expr = condition::both(predicate(Op::IsDefined, rule.keys.back()), std::move(rule.expr));
  } else {
    return false;
  }
  if (model_.dialect == Dialect::Omg) unsure_.insert(*origin_);
  add(std::move(rule));
  return true;
}

/// Otherwise one change in a group of k objects would cost k instances with k steps each.
bool RuleBook::addPairwise(const Expr& condition, ClassId cls, Slot self) {
  std::vector<const Expr*> guards = chainOf(condition, Op::Or);
  const auto isOverOwnGroup = [&](const Expr* option) {
    if (!option->is(LoopKind::ForAll) || findJoin(*option)) return false;
    const Expr& source = option->operands[0];
    if (const auto* all = source.as<node::AllInstances>()) return all->cls == cls;
    const auto back = wayBack(source);
    const auto* up = back ? source.operands[0].as<node::Navigate>() : nullptr;
    return up != nullptr && up->to == back->to && isVariable(source.operands[0].operands[0], self) &&
           model_.ends[back->from].cls == cls;
  };
  const auto found = std::ranges::find_if(guards, isOverOwnGroup);
  if (found == guards.end()) return false;
  const Expr& loop = **found;
  guards.erase(found);
  const Slot other = iteratorOf(loop).slot;
  const auto swapped = [&](const Expr& expr) {
    return withLowestSlots(expr, freeSlot_, {{self, other}, {other, self}});
  };
  Expr pair = loop.operands[1];
  for (const Expr* guard : guards | std::views::reverse)
    pair = condition::either(withLowestSlots(*guard, freeSlot_), std::move(pair));
  std::vector<const Expr*> terms;
  if (scansAClass(pair) || !addTermsOf(pair, self, other, terms)) return false;

  Rule rule{.kind = RuleKind::Pairwise, .cls = cls, .self = self, .keys = loop.operands[0].operands};
  for (const Expr* term : terms) {
    Expr own = term->reads(other) ? swapped(*term) : *term;
    if (std::ranges::none_of(rule.keys, [&](const Expr& key) { return isSameExpr(key, own); }))
      rule.keys.push_back(std::move(own));
  }
  const auto back = wayBack(loop.operands[0]);
  rule.groupSize =
      expectedOfKind(cls) / (back ? std::max<std::int64_t>(expectedOfKind(model_.ends[back->to].cls), 1) : 1);
  rule.isCostly = rule.groupSize > budgets::shortScan;
  Expr mirrored = makeExpr(loop.node, loop.type, loop.span, {loop.operands[0], swapped(pair)});
  if (!loop.operands[0].operands.empty())
    mirrored = condition::either(condition::isUndefined(loop.operands[0].operands[0]), std::move(mirrored));
  rule.expr = condition::both(condition, std::move(mirrored));
  add(std::move(rule));
  return true;
}

void RuleBook::defineIfPossible(Rule& rule) {
  const Expr closed = makeExpr(node::Loop{LoopKind::ForAll, {{"", Type::of(*rule.cls), rule.self}}},
                               Type::of(TypeKind::Boolean), {}, {condition::allInstances(*rule.cls), rule.expr});
  const Facts facts = factsOf(model_, closed);
  for (const Definition& definition : facts.definitions) {
    const AttributeId attribute = definition.attribute;
    const auto isCircular = [&](const Expr* expr) { return readsOwn(*expr, rule.self, attribute); };
    const auto competes = [&](RuleId id) {
      const Rule& other = (*this)[id];
      return (other.unless.empty() || definition.unless.empty()) &&
             (model_.isKindOf(*rule.cls, *other.cls) || model_.isKindOf(*other.cls, *rule.cls));
    };
    // `status = #open or …` is better met by the other option than by giving all objects one status.
    const bool isOption = !definition.unless.empty() && definition.value->as<node::Literal>() != nullptr;
    const std::vector<const Expr*> options = chainOf(rule.expr, Op::Or);
    const bool isAllOfRule = options.size() == definition.unless.size() + 1 &&
                             std::ranges::none_of(options, [](const Expr* option) { return option->is(Op::And); });
    if (definition.self != rule.self || !definition.unlessEmpty.empty() || isOption || !isAllOfRule ||
        isCircular(definition.value) || std::ranges::any_of(definition.unless, isCircular) ||
        std::ranges::any_of(definitions_[attribute], competes))
      continue;
    Rule reading;
    std::set<const Expr*> entered;
    noteReads(rule.expr, reading, entered);
    reading.attributes.erase(attribute);
    if (std::ranges::any_of(reading.attributes, [&](AttributeId read) { return dependsOn(read, attribute); })) continue;
    rule.kind = RuleKind::Definition;
    rule.attribute = attribute;
    rule.value = *definition.value;
    rule.unless = mapped(definition.unless, [](const Expr* option) { return *option; });
    definitions_[attribute].push_back(rules_.nextId());
    return;
  }
}

std::int64_t RuleBook::expectedOfKind(ClassId cls) const {
  std::int64_t count = 0;
  for (const ClassId exact : model_.classes[cls].descendants) count += expected_[exact] + demands_.givenCount(exact);
  return count;
}

bool RuleBook::dependsOn(AttributeId attribute, AttributeId other) const {
  std::set<AttributeId> seen{attribute};
  for (std::vector<AttributeId> open{attribute}; !open.empty();) {
    const AttributeId next = open.back();
    open.pop_back();
    for (const RuleId definition : definitions_[next]) {
      for (const AttributeId read : (*this)[definition].attributes) {
        if (seen.insert(read).second) open.push_back(read);
      }
    }
  }
  return seen.contains(other);
}

std::vector<std::vector<AttributeId>> RuleBook::attributeStages() const {
  std::vector<AttributeId> order;
  std::set<AttributeId> seen;
  const std::function<void(AttributeId)> place = [&](AttributeId attribute) {
    if (!seen.insert(attribute).second) return;
    for (const RuleId definition : definitions_[attribute])
      std::ranges::for_each((*this)[definition].attributes, place);
    order.push_back(attribute);
  };
  std::ranges::for_each(demands_.storedAttributes(), place);
  // The first is for those that the links alone define.
  std::vector<std::vector<AttributeId>> stages(1);
  std::map<AttributeId, std::size_t> stageOf;
  for (const AttributeId attribute : order) {
    std::size_t latest = 0;
    bool isComputed = !definitions_[attribute].empty();
    for (const RuleId definition : definitions_[attribute]) {
      isComputed = isComputed && (*this)[definition].unless.empty();
      for (const AttributeId read : (*this)[definition].attributes) {
        if (stageOf.contains(read)) latest = std::max(latest, stageOf[read]);
      }
    }
    if (!isComputed) stages.emplace_back();
    stageOf[attribute] = isComputed ? latest : stages.size() - 1;
    stages[stageOf[attribute]].push_back(attribute);
  }
  if (stages.front().empty()) stages.erase(stages.begin());
  return stages;
}

RuleId RuleBook::add(Rule rule) {
  rule.origin = origin_;
  std::set<const Expr*> entered;
  noteReads(rule.expr, rule, entered);
  for (const Expr& key : rule.keys) noteReads(key, rule, entered);
  return rules_.add(std::make_shared<const Rule>(std::move(rule)));
}

void RuleBook::noteReads(const Expr& expr, Rule& rule, std::set<const Expr*>& entered) const {
  const auto noteLinks = [&](AssociationId association) {
    for (const std::vector<EndId>& ends : contributorsOf(model_, association)) {
      const AssociationId contributor = model_.ends[ends.front()].association;
      const auto derived = derivedEndOf(model_, contributor);
      const Expr* body = derived ? &*model_.ends[*derived].derivation : nullptr;
      if (body == nullptr) rule.associations.insert(contributor);
      if (body != nullptr && entered.insert(body).second) noteReads(*body, rule, entered);
    }
  };
  forEachNode(expr, [&](const Expr& part) {
    if (const auto* read = part.as<node::Attribute>()) {
      const Attribute& declared = model_.attributes[read->attribute];
      if (!declared.derivation && model_.classes[declared.owner].kind == ClassKind::Class)
        rule.attributes.insert(read->attribute);
    }
    if (const auto* way = part.as<node::Navigate>()) noteLinks(model_.ends[way->from].association);
    if (const auto* way = part.as<node::LinkObjects>()) noteLinks(model_.ends[way->from].association);
    if (const auto* way = part.as<node::LinkEnd>()) noteLinks(model_.ends[way->end].association);
    if (const auto* all = part.as<node::AllLinks>()) noteLinks(all->association);
    if (const auto id = aggregateOf(part)) {
      const Rule& aggregate = (*this)[*id];
      rule.attributes.insert(aggregate.attributes.begin(), aggregate.attributes.end());
      rule.associations.insert(aggregate.associations.begin(), aggregate.associations.end());
      rule.isCostly = rule.isCostly || aggregate.isCostly;
    }
    rule.isCostly = rule.isCostly || part.is(LoopKind::Closure);
    for (const Expr* body : bodiesRunBy(model_, part)) {
      rule.isCostly = rule.isCostly || (body != nullptr && !normalFormOf(model_).calls().unfoldedSize(body));
      if (body != nullptr && entered.insert(body).second) noteReads(*body, rule, entered);
    }
  });
}

std::optional<RuleId> RuleBook::aggregateOf(const Expr& expr) {
  const auto* unknown = expr.as<node::Unknown>();
  if (unknown == nullptr) return std::nullopt;
  RuleId id;
  const char* past = unknown->cause.data() + unknown->cause.size();
  return std::from_chars(unknown->cause.data(), past, id.index).ptr == past ? std::optional(id) : std::nullopt;
}

}  // namespace specimen
