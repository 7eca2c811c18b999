#include "eval/blame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/combinations.hpp"
#include "eval/brevity.hpp"
#include "eval/evaluation.hpp"
#include "eval/object_model_view.hpp"
#include "model/net.hpp"

namespace specimen {
namespace {

constexpr std::size_t blamedObjects = 3;
constexpr std::size_t blamedSteps = 24;  ///< For one object.
constexpr std::size_t blamedDepth = 10;
constexpr std::size_t nearMissCandidates = 1'000;

using Blames = std::vector<Blame>;

/// Whether its text already tells its value.
bool isWrittenOut(const Expr& expr) {
  const bool isPlain = expr.as<node::Literal>() != nullptr || expr.as<node::CollectionLiteral>() != nullptr ||
                       expr.as<node::Range>() != nullptr || expr.as<node::TupleLiteral>() != nullptr ||
                       expr.is(Op::Negate);
  return isPlain && std::ranges::all_of(expr.operands, isWrittenOut);
}

/// Whether the type checker has made it of `?.`, `oclContainer` or the like.
bool isLowered(const Expr& expr) {
  return expr.as<node::Let>() != nullptr && expr.as<node::Let>()->variable.name.empty();
}

/// Whether the values of its operands tell all that there is to tell.
bool onlyJoinsParts(const Expr& expr) {
  return expr.is(Op::And) || expr.is(Op::Or) || expr.is(Op::Implies) || expr.is(Op::Not) ||
         (expr.as<node::Let>() != nullptr && !isLowered(expr)) || expr.as<node::If>() != nullptr;
}

/// Each as often as it is more frequent in `some`.
std::vector<Value> surplusOf(const Collection& some, const Collection& others) {
  const std::multiset<Value> left(some.elements.begin(), some.elements.end());
  const std::multiset<Value> right(others.elements.begin(), others.elements.end());
  std::vector<Value> surplus;
  std::ranges::set_difference(left, right, std::back_inserter(surplus));
  return surplus;
}

/// The elements that make a comparison of two collections false. They may be among those that are cut.
std::string elementsAtFault(Op op, const Collection& left, const Collection& right) {
  if (op == Op::IncludesAll || op == Op::ExcludesAll) {
    const std::set<Value> present(left.elements.begin(), left.elements.end());
    std::vector<Value> wrong = right.elements;
    std::erase_if(wrong, [&](const Value& each) { return present.contains(each) == (op == Op::IncludesAll); });
    return (op == Op::IncludesAll ? "it lacks " : "it has ") + briefList(wrong);
  }
  std::vector<std::string> parts;
  for (const auto& [side, more] : {std::pair{"left", surplusOf(left, right)}, {"right", surplusOf(right, left)}}) {
    if (!more.empty()) parts.push_back(fmt::format("the {} side also has {}", side, briefList(more)));
  }
  if (parts.empty()) return left.kind == right.kind ? "the order differs" : "the kinds of collection differ";
  return fmt::to_string(fmt::join(parts, ", and "));
}

/// The variables in force. The values of iterators and parameters are shown where they are bound, and those of `let`
/// where they are used.
struct BlameScope {
  Frame frame;
  std::map<Slot, const Expr*> definitions;
  std::size_t depth = 0;

  BlameScope deeper() const { return {frame, definitions, depth + 1}; }
};

/// The same expression over the elements of a collection, or over the objects of an invariant's context.
struct Quantifier {
  const Expr& body;
  std::span<const Binding> variables;
  Value source;
};

class Blamer {
 public:
  Blamer(const ObjectModel& objects, const Control& control)
      : model_(objects.model()), budget_(control), view_(objects), evaluation_(view_, budget_) {}

  void blameInvariant(const Invariant& invariant, std::span<const ObjectId> violators, Blames& into) {
    budget_.restart(view_.size());
    const std::vector<Binding> variables = variablesOf(invariant);
    std::vector<Value> known;
    for (const ObjectId id : violators) known.push_back(view_.objectAt(id));
    const Value source = known.empty() ? evaluation_.instances(invariant.context)
                                       : Value::collection(CollectionKind::Set, std::move(known));
    const Quantifier all{invariant.body, variables, source};
    BlameScope scope;
    if (invariant.existential) return addNearMiss(all, scope, into);
    std::set<std::set<Value>> seen;
    search(all, true, scope, [&](const std::vector<Value>& objects) {
      // `a, b` and `b, a` mostly fail for the same reason.
      if (!seen.emplace(objects.begin(), objects.end()).second) return true;
      steps_ = 0;
      addInstance(all, objects, scope, into);
      return into.size() < blamedObjects;
    });
  }

 private:
  /// An invariant does not keep the names of its variables, but each explicit use of one has it.
  static std::vector<Binding> variablesOf(const Invariant& invariant) {
    std::vector<Binding> variables(invariant.variableCount);
    for (Slot slot = 0; slot < variables.size(); ++slot) variables[slot].slot = slot;
    if (variables.size() == 1) variables.front().name = "self";
    forEachNode(invariant.body, [&](const Expr& expr) {
      const auto* variable = expr.as<node::Variable>();
      if (variable != nullptr && variable->slot < variables.size() && !textOf(expr.span).empty())
        variables[variable->slot].name = textOf(expr.span);
    });
    return variables;
  }

  Value valueOf(const Expr& expr, BlameScope& scope) { return evaluation_.evaluate(expr, scope.frame); }

  /// A step for the expression, with its causes.
  void add(const Expr& expr, BlameScope& scope, Blames& into) {
    const auto* variable = expr.as<node::Variable>();
    if (isWrittenOut(expr) || (variable != nullptr && !scope.definitions.contains(variable->slot))) return;
    if (expr.is(Op::SetOf) && expr.span.end == expr.operands[0].span.end) return add(expr.operands[0], scope, into);
    if (textOf(expr.span).empty()) {
      // The type checker has made it up.
      if (variable != nullptr) add(*scope.definitions.at(variable->slot), scope, into);
      if (expr.as<node::Builtin>() != nullptr) add(expr.operands[0], scope, into);
      return;
    }
    const Value value = valueOf(expr, scope);
    Blame step{expr.span, briefText(expr.span), briefValue(value)};
    const auto isSame = [&](const Blame& other) { return other.expression == step.expression; };
    if (std::ranges::any_of(into, isSame)) return;
    into.push_back(std::move(step));
    if (++steps_ >= blamedSteps || scope.depth >= blamedDepth) return;
    BlameScope inner = scope.deeper();
    addCauses(expr, value, inner, into.back());
  }

  /// The same, but a connective gives way to those of its operands that decide it.
  void addParts(const Expr& expr, BlameScope& scope, Blames& into) {
    if (!onlyJoinsParts(expr)) return add(expr, scope, into);
    const Expr& first = expr.operands.front();
    const Expr& last = expr.operands.back();
    if (expr.is(Op::Not)) return addParts(first, scope, into);
    const Value left = valueOf(first, scope);
    if (const auto* let = expr.as<node::Let>()) {
      BlameScope inner = scope;
      slotIn(inner.frame, let->variable.slot) = left;
      inner.definitions[let->variable.slot] = &first;
      return addParts(last, inner, into);
    }
    if (expr.as<node::If>() != nullptr) {
      addParts(first, scope, into);
      if (!left.isUndefined()) addParts(expr.operands[left.isTrue() ? 1 : 2], scope, into);
      return;
    }
    if (expr.is(Op::Or) ? left.isTrue() : left.isFalse()) return addParts(first, scope, into);
    const Value right = valueOf(last, scope);
    const bool rightDecides = expr.is(Op::And) ? right.isFalse() : right.isTrue();
    const bool leftIsBlameless = expr.is(Op::And) && left.isTrue() && !right.isTrue();
    if (!rightDecides && !leftIsBlameless) addParts(first, scope, into);
    if (rightDecides || !expr.is(Op::And) || left.isTrue()) addParts(last, scope, into);
  }

  void addCauses(const Expr& expr, const Value& value, BlameScope& scope, Blame& step) {
    if (onlyJoinsParts(expr)) return addParts(expr, scope, step.causes);
    if (const auto* variable = expr.as<node::Variable>())
      return addParts(*scope.definitions.at(variable->slot), scope, step.causes);
    if (value.isUndefined() && addFirstUndefined(expr, scope, step.causes)) return;
    if (isLowered(expr)) return addLowered(expr, value, scope, step);
    if (const auto* loop = expr.as<node::Loop>()) return addLoop(expr, *loop, value, scope, step);
    if (expr.as<node::Call>() != nullptr || expr.as<node::Attribute>() != nullptr)
      return addBody(expr, value, scope, step.causes);
    if (expr.as<node::Iterate>() != nullptr) return add(expr.operands[0], scope, step.causes);
    const auto* builtin = expr.as<node::Builtin>();
    if (builtin == nullptr && expr.as<node::TypeOp>() == nullptr) return;
    for (const Expr& operand : expr.operands) add(operand, scope, step.causes);
    if (!value.isFalse() || !(expr.is(Op::Equal) || expr.is(Op::IncludesAll) || expr.is(Op::ExcludesAll))) return;
    const Value left = valueOf(expr.operands[0], scope);
    const Value right = valueOf(expr.operands[1], scope);
    if (left.asCollection() != nullptr && right.asCollection() != nullptr)
      step.note = elementsAtFault(builtin->op, *left.asCollection(), *right.asCollection());
  }

  /// Only the last branch of a safe navigation stands for something that is written.
  void addLowered(const Expr& expr, const Value& value, const BlameScope& scope, Blame& step) {
    const Expr& source = expr.operands[0];
    const Expr& written = expr.operands[1].operands.back();
    const Slot slot = expr.as<node::Let>()->variable.slot;
    BlameScope inner = scope;
    const Value receiver = valueOf(source, inner);
    if (textOf(written.span).empty() || receiver.isUndefined()) return add(source, inner, step.causes);
    slotIn(inner.frame, slot) = receiver;
    inner.definitions[slot] = &source;
    addCauses(written, value, inner, step);
  }

  /// Nullptr if the expression has no value though its operands have. Those that are evaluated later do not count.
  const Expr* undefinedOperandOf(const Expr& expr, BlameScope& scope) {
    if (onlyJoinsParts(expr)) return nullptr;
    const bool isStrict = expr.as<node::Builtin>() != nullptr;
    for (const Expr& operand : expr.operands) {
      if (operand.as<node::Range>() == nullptr && valueOf(operand, scope).isUndefined()) return &operand;
      if (!isStrict) break;
    }
    return nullptr;
  }

  /// Skips the steps that only hand an undefined value on.
  bool addFirstUndefined(const Expr& expr, BlameScope& scope, Blames& into) {
    const Expr* origin = nullptr;
    for (const Expr* next = undefinedOperandOf(expr, scope); next != nullptr; next = undefinedOperandOf(*next, scope))
      origin = next;
    if (origin != nullptr) add(*origin, scope, into);
    return origin != nullptr;
  }

  /// Of a query or a derived attribute. An object or collection that it yields speaks for itself.
  void addBody(const Expr& expr, const Value& value, BlameScope& scope, Blames& into) {
    if (value.asObject() != nullptr || value.asCollection() != nullptr) return;
    BlameScope inner{.depth = scope.depth + 1};
    for (const Expr& operand : expr.operands) inner.frame.push_back(valueOf(operand, scope));
    const Value& receiver = inner.frame.front();
    Blame bound{.bindings = {"self = " + briefValue(receiver)}};
    const std::optional<Expr>* body = nullptr;
    if (const auto* call = expr.as<node::Call>()) {
      OperationId id = call->operation;
      if (!model_.isFree(id))
        id = model_.dispatch(id,
                             receiver.asTuple() != nullptr ? *receiver.asTuple()->dataType : receiver.asObject()->cls);
      const Operation& called = model_.operations[id];
      for (const Parameter& parameter : called.parameters)
        bound.bindings.push_back(parameter.name + " = " + briefValue(inner.frame[bound.bindings.size()]));
      body = &called.query;
    } else {
      body = &model_.attributes[expr.as<node::Attribute>()->attribute].derivation;
    }
    if (!*body) return;
    bound.span = (*body)->span;
    addParts(**body, inner, bound.causes);
    if (!bound.causes.empty()) into.push_back(std::move(bound));
  }

  void addLoop(const Expr& expr, const node::Loop& loop, const Value& value, BlameScope& scope, Blame& step) {
    const Quantifier over{expr.operands[1], loop.variables, valueOf(expr.operands[0], scope)};
    if (over.source.asCollection() == nullptr) return;
    const std::size_t size = over.source.asCollection()->elements.size();
    if (size == 0) return add(expr.operands[0], scope, step.causes);
    if (value.isUndefined() && loop.kind != LoopKind::Closure && addUndefinedInstance(over, value, scope, step.causes))
      return;
    if (loop.kind == LoopKind::IsUnique && value.isFalse()) return addRepetition(over, scope, step);
    if (loop.kind == LoopKind::ForAll && !value.isTrue()) return addWitnesses(over, true, 1, scope, step.causes);
    const bool asksForSome = loop.kind == LoopKind::Exists || loop.kind == LoopKind::One;
    if (asksForSome) addWitnesses(over, false, loop.kind == LoopKind::One ? 2 : 1, scope, step.causes);
    if (step.causes.size() > 1) step.note = "more than one will do";
    const bool foundNone = asksForSome ? step.causes.empty()
                           : loop.kind == LoopKind::Any
                               ? value.isUndefined()
                               : loop.kind == LoopKind::Select && value.asCollection() != nullptr &&
                                     value.asCollection()->elements.empty();
    if (!foundNone) return;
    if (size > 1) step.note = fmt::format("none of the {} will do", size);
    addNearMiss(over, scope, step.causes);
  }

  /// Visits the values of the variables for which the verdict of the body is not `idle`.
  void search(const Quantifier& over, bool idle, BlameScope& scope,
              const std::function<bool(const std::vector<Value>&)>& visit) {
    std::vector<Slot> slots(over.variables.size());
    std::ranges::transform(over.variables, slots.begin(), &Binding::slot);
    evaluation_.search(over.body, slots, over.source, idle, scope.frame, [&] {
      std::vector<Value> values(slots.size());
      std::ranges::transform(slots, values.begin(), [&](Slot slot) { return scope.frame[slot]; });
      return visit(values);
    });
  }

  static BlameScope bound(const Quantifier& over, std::span<const Value> values, BlameScope scope) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      slotIn(scope.frame, over.variables[i].slot) = values[i];
      scope.definitions.erase(over.variables[i].slot);
    }
    return scope;
  }

  void addInstance(const Quantifier& over, std::span<const Value> values, const BlameScope& scope, Blames& into) {
    Blame& step = into.emplace_back(Blame{over.body.span});
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::string& name = over.variables[i].name;
      step.bindings.push_back((name.empty() ? "" : name + " = ") + briefValue(values[i]));
    }
    BlameScope inner = bound(over, values, scope.deeper());
    addParts(over.body, inner, step.causes);
  }

  void addWitnesses(const Quantifier& over, bool idle, std::size_t most, BlameScope& scope, Blames& into) {
    search(over, idle, scope, [&](const std::vector<Value>& values) {
      addInstance(over, values, scope, into);
      return into.size() < most;
    });
  }

  /// An undefined body that leaves the whole undefined. To `any`, whose result is null if none will do, it is no cause.
  bool addUndefinedInstance(const Quantifier& over, const Value& whole, const BlameScope& scope, Blames& into) {
    if (whole.isNull()) return false;
    forEachCombination(choicesOf(over), [&](const std::vector<Value>& values) {
      BlameScope inner = bound(over, values, scope);
      budget_.spend(1);
      if (valueOf(over.body, inner).isUndefined()) addInstance(over, values, scope, into);
      return into.empty();
    });
    return !into.empty();
  }

  static std::vector<std::vector<Value>> choicesOf(const Quantifier& over) {
    return {over.variables.size(), over.source.asCollection()->elements};
  }

  /// The first of those that meet the most conjuncts before they fail.
  void addNearMiss(const Quantifier& over, const BlameScope& scope, Blames& into) {
    const std::vector<const Expr*> conjuncts = chainOf(over.body, Op::And);
    std::vector<Value> best;
    std::ptrdiff_t mostMet = -1;
    std::size_t tried = 0;
    forEachCombination(choicesOf(over), [&](const std::vector<Value>& values) {
      BlameScope inner = bound(over, values, scope);
      const auto holds = [&](const Expr* conjunct) { return valueOf(*conjunct, inner).isTrue(); };
      const std::ptrdiff_t met = std::ranges::find_if_not(conjuncts, holds) - conjuncts.begin();
      if (met > mostMet) best = values;
      mostMet = std::max(mostMet, met);
      return mostMet + 1 < std::ssize(conjuncts) && ++tried < nearMissCandidates;
    });
    if (!best.empty()) addInstance(over, best, scope, into);
  }

  void addRepetition(const Quantifier& over, const BlameScope& scope, Blame& step) {
    std::map<Value, std::vector<Value>> firstWith;
    forEachCombination(choicesOf(over), [&](const std::vector<Value>& values) {
      BlameScope inner = bound(over, values, scope);
      const auto [first, isNew] = firstWith.emplace(valueOf(over.body, inner), values);
      if (!isNew) {
        step.note = fmt::format("{} and {} both give {}", briefList(first->second), briefList(values),
                                briefValue(first->first));
      }
      return isNew;
    });
  }

  const Model& model_;
  Budget budget_;
  ObjectModelView view_;
  Evaluation evaluation_;
  std::size_t steps_ = 0;
};

}  // namespace

std::vector<Blame> blameFor(const ObjectModel& objects, InvariantId invariant, const Control& control,
                            std::span<const ObjectId> violators) {
  Blames blames;
  try {
    Blamer(objects, control).blameInvariant(objects.model().invariants[invariant], violators, blames);
  } catch (const LimitReached&) {
    // The violation stands, and each step so far is true.
    return blames;
  }
  const bool isOfNet = isNetClass(objects.model(), objects.model().invariants[invariant].context) && blames.size() == 1;
  return isOfNet ? blames.front().causes : blames;
}

}  // namespace specimen
