// Rewrites what would read a whole class, or a whole subtree, into something that reads little.

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "engine/local/monitor/rules.hpp"
#include "eval/evaluation.hpp"
#include "model/ocl/join.hpp"
#include "normal/conditions.hpp"
#include "normal/normal_form.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// The class, if the expression is a loop of one variable over all its objects.
std::optional<ClassId> classSpannedBy(const Expr& expr) {
  const auto* loop = expr.as<node::Loop>();
  const auto* all = loop != nullptr ? expr.operands[0].as<node::AllInstances>() : nullptr;
  return all != nullptr && loop->variables.size() == 1 ? std::optional(all->cls) : std::nullopt;
}

/// The bodies that it runs must not recurse.
bool leadsToAScan(const Model& model, const Expr& node) {
  bool scans = false;
  for (const Expr* body : bodiesRunBy(model, node)) {
    forEachNode(*body, [&](const Expr& part) {
      scans = scans || part.as<node::AllInstances>() != nullptr || leadsToAScan(model, part);
    });
  }
  return scans;
}

Expr comparedWith(Expr number, Op relation, std::int64_t constant) {
  return builtinOf(relation, Type::of(TypeKind::Boolean),
                   movedOperands(std::move(number), constantOf(Value::integer(constant), Type::of(TypeKind::Integer))));
}

/// Without the conversions that change no membership.
const Expr& asMembers(const Expr& collection) {
  const bool converts = collection.is(Op::AsSet) || collection.is(Op::AsBag) || collection.is(Op::AsSequence) ||
                        collection.is(Op::AsOrderedSet) || collection.is(Op::SetOf);
  return converts ? asMembers(collection.operands[0]) : collection;
}

}  // namespace

/// `isRepeated` says whether the expression is evaluated for many objects.
Expr RuleBook::withAggregates(const Expr& expr, bool isRepeated) {
  if (auto total = asTotal(expr)) return std::move(*total);
  if (const auto inlined = withBodyInPlace(expr)) return withAggregates(*inlined, isRepeated);
  if (auto reversed = withClosureReversed(expr)) return std::move(*reversed);
  if (auto narrowed = withLookup(expr)) return std::move(*narrowed);
  const bool isShared = isRepeated && expr.freeVariables.empty() && !expr.operands.empty();
  Expr result = makeExpr(expr.node, expr.type, expr.span, mapped(expr.operands, [&](const Expr& operand) {
                           return withAggregates(operand, isRepeated && !isShared);
                         }));
  if (!isShared || !scansAClass(result)) return result;
  return readingOf({.kind = RuleKind::Shared, .expr = std::move(result)}, expr.type);
}

/// A call or a derived attribute that scans a class, which a normal form keeps because it is costly.
std::optional<Expr> RuleBook::withBodyInPlace(const Expr& expr) {
  const std::vector<const Expr*> bodies = bodiesRunBy(model_, expr);
  const NormalModel& normal = normalFormOf(model_);
  const bool isRun = expr.as<node::Call>() != nullptr || expr.as<node::Attribute>() != nullptr;
  if (!isRun || bodies.size() != 1 || bodies[0] == nullptr ||
      normal.calls().unfoldedSize(bodies[0]).value_or(budgets::mostInlinedNodes + 1) > budgets::mostInlinedNodes ||
      !leadsToAScan(model_, expr))
    return std::nullopt;
  SlotMap renaming;
  std::vector<std::pair<Binding, const Expr*>> lets;
  for (const Expr& argument : expr.operands) {
    const auto* variable = argument.as<node::Variable>();
    if (variable == nullptr) lets.emplace_back(Binding{"", argument.type, freeSlot_++}, &argument);
    renaming[static_cast<Slot>(renaming.size())] = variable != nullptr ? variable->slot : lets.back().first.slot;
  }
  Expr body = withLowestSlots(normal.body(*bodies[0]), freeSlot_, renaming);
  reserveSlotsOf(body);
  for (const auto& [variable, value] : lets)
    body = makeExpr(node::Let{variable}, expr.type, expr.span, movedOperands(*value, std::move(body)));
  // The call would fail on no object, where its body may not.
  if (origin_) unsure_.insert(*origin_);
  return body;
}

void RuleBook::reserveSlotsOf(const Expr& expr) {
  forEachNode(expr, [&](const Expr& part) {
    for (const Slot slot : part.freeVariables) freeSlot_ = std::max(freeSlot_, slot + 1);
    for (const Binding& variable : variablesBoundBy(part)) freeSlot_ = std::max(freeSlot_, variable.slot + 1);
  });
}

/// A count or a sum over a class, or a quantifier as such a count.
std::optional<Expr> RuleBook::asTotal(const Expr& expr) {
  if (!expr.freeVariables.empty()) return std::nullopt;
  const bool measures = expr.is(Op::Size) || expr.is(Op::IsEmpty) || expr.is(Op::NotEmpty);
  const Expr& loop = measures || expr.is(Op::Sum) ? expr.operands[0] : expr;
  const auto measured = [&](Expr count) {
    return expr.is(Op::Size) ? std::move(count)
                             : comparedWith(std::move(count), expr.is(Op::IsEmpty) ? Op::LessEqual : Op::Greater, 0);
  };
  if (const auto* all = loop.as<node::AllInstances>(); all != nullptr && measures)
    return measured(countOf(all->cls, 0, condition::constant(true)));
  const auto cls = classSpannedBy(loop);
  if (!cls) return std::nullopt;
  const Slot self = iteratorOf(loop).slot;
  const Expr& body = loop.operands[1];
  if (measures && loop.is(LoopKind::Select)) return measured(countOf(*cls, self, body));
  if (expr.is(LoopKind::One)) return comparedWith(countOf(*cls, self, body), Op::Equal, 1);
  if (expr.is(LoopKind::Exists)) return comparedWith(countOf(*cls, self, body), Op::Greater, 0);
  if (expr.is(LoopKind::ForAll)) return comparedWith(countOf(*cls, self, condition::isNotTrue(body)), Op::LessEqual, 0);
  if (!expr.is(Op::Sum) || !loop.is(LoopKind::Collect) || body.type.is(TypeKind::Collection)) return std::nullopt;
  // The total takes an undefined term for 0.
  if (origin_) unsure_.insert(*origin_);
  return readingOf({.kind = RuleKind::Sum, .cls = cls, .self = self, .expr = withAggregates(body, true)}, expr.type);
}

Expr RuleBook::countOf(ClassId cls, Slot self, const Expr& condition) {
  return readingOf({.kind = RuleKind::Count, .cls = cls, .self = self, .expr = withAggregates(condition, true)},
                   Type::of(TypeKind::Integer));
}

/// The loop over only those elements that its join lets pass, if its source is large.
std::optional<Expr> RuleBook::withLookup(const Expr& loop) {
  const auto* node = loop.as<node::Loop>();
  if (node == nullptr || node->variables.size() != 1 || !idleVerdict(node->kind)) return std::nullopt;
  const Expr& source = loop.operands[0];
  const Expr& body = loop.operands[1];
  const Binding& element = node->variables[0];
  Rule lookup{.kind = RuleKind::Lookup,
              .cls = classSpannedBy(loop),
              .self = element.slot,
              .expr = condition::constant(true),
              .value = source};
  std::vector<Expr> probes;
  if (const auto join = findJoin(loop)) {
    lookup.keys = mapped(join->keys, [](const Expr* key) { return *key; });
    probes = mapped(join->probes, [](const Expr* probe) { return *probe; });
  } else if (lookup.cls && loop.freeVariables.empty() && !*idleVerdict(node->kind)) {
    lookup.keys.push_back(condition::isTrue(body));
    probes.push_back(condition::constant(true));
  } else {
    return std::nullopt;
  }
  if (!lookup.cls) {
    const auto back = wayBack(source);
    if (!back || source.type.collection != CollectionKind::Set) return std::nullopt;
    if (expectedOfKind(model_.ends[back->from].cls) <= budgets::shortScan * expectedOfKind(model_.ends[back->to].cls))
      return std::nullopt;
    lookup.cls = model_.ends[back->from].cls;
    lookup.keys.push_back(navigation(*back, variableOf(element.slot, Type::of(*lookup.cls)), false));
    probes.push_back(source.operands[0]);
    // A navigation from no object is undefined, where this finds the parts that have no whole.
    if (origin_) unsure_.insert(*origin_);
  }
  Expr narrowed = readingOf(std::move(lookup), source.type, std::move(probes));
  // The mover goes back to the original source, in the same frame.
  return makeExpr(loop.node, loop.type, loop.span, movedOperands(std::move(narrowed), withAggregates(body, true)));
}

/// Whether y is below x in a forest is asked from y upwards, which reads a path and not a subtree.
std::optional<Expr> RuleBook::withClosureReversed(const Expr& test) const {
  if (!test.is(Op::Includes) && !test.is(Op::Excludes)) return std::nullopt;
  const Expr& closure = asMembers(test.operands[0]);
  const Expr& sought = test.operands[1];
  if (!closure.is(LoopKind::Closure) || !sought.type.is(TypeKind::Class)) return std::nullopt;
  const Expr& first = asMembers(closure.operands[0]);
  const Expr& step = asMembers(closure.operands[1]);
  const Binding& element = iteratorOf(closure);
  const auto back = wayBack(step);
  if (!back || !step.type.is(TypeKind::Collection) || !wayBack(first) || wayBack(first)->to != back->to ||
      !isVariable(step.operands[0], element.slot) || first.operands[0].as<node::Variable>() == nullptr ||
      model_.ends[back->from].cls != model_.ends[back->to].cls ||
      !model_.isKindOf(sought.type.classId(), model_.ends[back->from].cls))
    return std::nullopt;
  Expr above = navigation(*back, sought, true);
  Type type = above.type;
  Expr ancestors =
      makeExpr(node::Loop{LoopKind::Closure, {element}}, std::move(type), {},
               movedOperands(std::move(above), navigation(*back, variableOf(element.slot, element.type), true)));
  Expr reversed = builtinOf(test.as<node::Builtin>()->op, test.type, {ancestors, first.operands[0]});
  if (sought.as<node::Variable>() != nullptr) return reversed;
  // No closure over links has an undefined element.
  return makeExpr(node::If{}, test.type, test.span,
                  {condition::isUndefined(sought), condition::constant(test.is(Op::Excludes)), reversed});
}

Expr RuleBook::readingOf(Rule aggregate, Type type, std::vector<Expr> operands) {
  // There, an element that is passed over might have made the loop invalid.
  if (model_.dialect == Dialect::Omg && origin_) unsure_.insert(*origin_);
  const RuleId id = add(std::move(aggregate));
  return makeExpr(node::Unknown{std::to_string(id.index)}, std::move(type), {}, std::move(operands));
}

std::optional<node::Navigate> RuleBook::wayBack(const Expr& navigation) const {
  const auto* way = navigation.as<node::Navigate>();
  if (way == nullptr || !hasSimpleLinks(model_, model_.ends[way->from].association) ||
      model_.ends[way->from].multiplicity.isMany())
    return std::nullopt;
  return node::Navigate{way->to, way->from};
}

Expr RuleBook::navigation(node::Navigate way, Expr source, bool asSet) const {
  const Type element = Type::of(model_.ends[way.to].cls);
  return makeExpr(way, asSet ? Type::of(CollectionKind::Set, element) : element, {}, movedOperands(std::move(source)));
}

}  // namespace specimen
