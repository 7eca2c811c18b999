#include "jobs/validate/beyond_bounds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/combinations.hpp"
#include "base/diagnostic.hpp"
#include "eval/evaluator.hpp"
#include "jobs/equations.hpp"
#include "jobs/validate/widening.hpp"
#include "search/reachable.hpp"

namespace specimen {
namespace {

constexpr Effort effortWithAllWitnesses = 3'000'000;
constexpr std::size_t stepsOfWitnessCount = 1'000'000;

[[noreturn]] void blameDerivedBounds(std::string_view because, Span span = {}) {
  throw LimitReached(fmt::format("no completion was found, but {}; a bounds file can offer more", because), span);
}

/// The sub-expressions at fault, with the definitions that they may read.
std::vector<const Expr*> blamedParts(const Model& model, const Invariant& invariant, std::span<const Span> parts) {
  if (parts.empty()) return {&invariant.body};
  std::vector<const Expr*> found;
  forEachRunBy(model, {&invariant.body}, [&](const Expr& expr) {
    for (const Span part : parts) {
      if (part.file != expr.span.file || part.begin < expr.span.begin || part.end > expr.span.end) continue;
      if (part.begin == expr.span.begin && part.end == expr.span.end) found.push_back(&expr);
      if (expr.as<node::Let>() != nullptr) found.push_back(&expr.operands.front());
    }
  });
  return found;
}

std::set<AttributeId> equatedAttributes(const Demands& demands) {
  std::set<AttributeId> equated;
  const auto add = [&](const Expr& expr) {
    if (const auto attribute = storedAttributeOf(demands.model(), expr)) equated.insert(*attribute);
  };
  for (const Equation& equation : equationsOf(demands.model(), demands.bounds()))
    forEachNode(*equation.target.expr, add);
  return equated;
}

/// A derived domain has the values that an attribute is equated with, others that differ from all of those, and
/// numbers well past each that is given or written. It need not have what a product or a function of texts asks for.
void requireEnoughValues(const Model& model, const Sides& sides, const std::set<AttributeId>& equated,
                         const Expr& part) {
  std::optional<AttributeId> open;
  bool computes = false;
  forEachRunBy(model, {&part}, [&](const Expr& expr) {
    const auto* builtin = expr.as<node::Builtin>();
    if (builtin != nullptr) {
      const bool ordersTexts = builtin->op >= Op::Less && expr.operands.front().type.is(TypeKind::String);
      computes = computes || (builtin->op <= Op::ToBoolean && (builtin->op >= Op::Multiply || ordersTexts));
    }
    const auto attribute = storedAttributeOf(model, expr);
    if (attribute && !equated.contains(*attribute) && literalValues(model, expr.type).empty() &&
        !holdsObjects(model, expr.type) && sideOfType(model, sides, expr.operands.front().type) != Side::Source)
      open = attribute;
  });
  if (open && computes)
    blameDerivedBounds(fmt::format("the derived values of '{}' may be too few", model.attributes[*open].name),
                       part.span);
}

/// Counts how often an invariant asks for some object of each class, going through its loops over the source.
class WitnessCounter {
 public:
  WitnessCounter(const Demands& demands, const Sides& sides, const Control& control)
      : model_(demands.model()), sides_(sides), evaluator_(demands.facts(), control), counts_(model_.classes.size()) {}

  const ClassCounts& counts() const { return counts_; }

  void count(const Invariant& invariant) {
    if (sideOfType(model_, sides_, Type::of(invariant.context)) != Side::Source) return count(invariant.body, {});
    std::vector<Value> objects;
    for (const ObjectId id : evaluator_.instances(invariant.context))
      objects.emplace_back(evaluator_.objects()[id].identity);
    std::vector<Binding> variables(invariant.variableCount);
    for (Slot slot = 0; slot < variables.size(); ++slot) variables[slot].slot = slot;
    countForEach(variables, objects, invariant.body, {});
  }

 private:
  /// The variables whose values the source settles.
  using Known = std::map<Slot, Value>;

  std::optional<Value> valueOf(const Expr& expr, const Known& known) {
    const Side side = sideReadBy(model_, sides_, expr);
    if (side != Side::Source && side != Side::Each) return std::nullopt;
    std::vector<Value> frame;
    for (const Slot slot : expr.freeVariables) {
      if (!known.contains(slot)) return std::nullopt;
      frame.resize(std::size_t{slot} + 1);
      frame[slot] = known.at(slot);
    }
    return evaluator_.evaluateLasting(expr, frame);
  }

  void countForEach(std::span<const Binding> variables, const std::vector<Value>& elements, const Expr& body,
                    Known known) {
    forEachCombination(std::vector(variables.size(), elements), [&](const std::vector<Value>& values) {
      for (std::size_t i = 0; i < values.size(); ++i) known[variables[i].slot] = values[i];
      count(body, known);
    });
  }

  void count(const Expr& expr, const Known& known) {
    if (++steps_ > stepsOfWitnessCount) blameDerivedBounds("it may need very many objects", expr.span);
    if (expr.is(Op::Implies) || expr.is(Op::Or)) {
      const std::optional<Value> left = valueOf(expr.operands[0], known);
      if (left && left->isTrue() == expr.is(Op::Or)) return;
    }
    if (const auto* let = expr.as<node::Let>()) {
      count(expr.operands[0], known);
      Known inner = known;
      if (const auto value = valueOf(expr.operands[0], known)) inner[let->variable.slot] = *value;
      return count(expr.operands[1], inner);
    }
    if (const auto* loop = expr.as<node::Loop>()) {
      const std::optional<Value> source = valueOf(expr.operands[0], known);
      if (source && source->asCollection() != nullptr && loop->kind == LoopKind::ForAll)
        return countForEach(loop->variables, source->asCollection()->elements, expr.operands[1], known);
    }
    if (const auto* call = expr.as<node::Call>()) countInBody(expr, call->operation, known);
    noteDemand(expr);
    for (const Expr& operand : expr.operands) count(operand, known);
  }

  void countInBody(const Expr& call, OperationId operation, const Known& known) {
    const Expr* body = onlyQueryOf(model_, operation);
    if (body == nullptr || !entered_.insert(operation).second) return;
    Known arguments;
    for (Slot slot = 0; slot < call.operands.size(); ++slot) {
      if (const auto value = valueOf(call.operands[slot], known)) arguments[slot] = *value;
    }
    count(*body, arguments);
    entered_.erase(operation);
  }

  void noteDemand(const Expr& expr) {
    const bool asks = expr.is(LoopKind::Exists) || expr.is(LoopKind::One) || expr.is(LoopKind::Any) ||
                      expr.is(Op::NotEmpty) || expr.is(Op::Size) || expr.is(Op::Includes);
    if (!asks) return;
    const Expr* collection = &expr.operands.front();
    while (collection->is(LoopKind::Collect) && !collection->type.element().is(TypeKind::Class))
      collection = &collection->operands.front();
    if (!collection->type.is(TypeKind::Collection) || !collection->type.element().is(TypeKind::Class)) return;
    for (const ClassId cls : model_.classes[collection->type.element().classId()].descendants) {
      if (sides_.classes[cls] != Side::Source && model_.classes[cls].hasObjects()) ++counts_[cls];
    }
  }

  const Model& model_;
  const Sides& sides_;
  Evaluator evaluator_;
  ClassCounts counts_;
  std::set<OperationId> entered_;
  std::size_t steps_ = 0;
};

void requireEnoughObjects(const Demands& demands, const Sides& sides, const Requirements& conflict,
                          const SearchOptions& options) {
  WitnessCounter witnesses(demands, sides, options.control);
  for (const Requirement& rule : conflict) {
    if (rule.need == Need::Invariant) witnesses.count(demands.model().invariants[rule.id<InvariantId>()]);
  }
  const Requirements kept = unionOf(without(conflict, isBound), backgroundOf(demands, sides));
  Relaxation relaxation = keepingOnly(demands, kept, options.control);
  const ClassCounts tried = newObjectsAllowed(demands, relaxation);
  if (std::ranges::equal(witnesses.counts(), tried, std::less_equal<>())) return;
  for (const ClassId cls : tried.ids())
    relaxation.extraObjects[cls] += std::max<std::int64_t>(0, witnesses.counts()[cls] - tried[cls]);
  if (SideSearch(demands, std::move(relaxation), {}, options).run(effortWithAllWitnesses) != Answer::None)
    blameDerivedBounds(fmt::format("it may need {} objects of a class", std::ranges::max(witnesses.counts())));
}

}  // namespace

void requireBeyondDerivedBounds(const Demands& demands, const Sides& sides, const Requirements& conflict,
                                const Finding& finding, const SearchOptions& options) {
  const std::set<AttributeId> equated = equatedAttributes(demands);
  for (std::size_t place = 0; place < conflict.size(); ++place) {
    const Cause& cause = finding.conflict.causes[place];
    if (isBound(conflict[place]) && finding.inWiderBounds != Status::Unsatisfiable)
      blameDerivedBounds(fmt::format("the derived bound {} may be the cause", cause.name));
    if (conflict[place].need != Need::Invariant) continue;
    const Invariant& invariant = demands.model().invariants[conflict[place].id<InvariantId>()];
    for (const Expr* part : blamedParts(demands.model(), invariant, cause.parts))
      requireEnoughValues(demands.model(), sides, equated, *part);
  }
  requireEnoughObjects(demands, sides, conflict, options);
}

}  // namespace specimen
