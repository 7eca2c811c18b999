// Moves for loops and the operations on collections.

#include <algorithm>
#include <unordered_map>

#include "base/budgets.hpp"
#include "engine/local/moves/mover.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// The class of the variable's objects, or the subclass that the condition asks for.
std::optional<ClassId> classAskedBy(const Model& model, const Expr& condition, Slot variable, const Type& element) {
  if (!element.is(TypeKind::Class) || model.classes[element.classId()].kind != ClassKind::Class) return std::nullopt;
  for (const Expr* conjunct : chainOf(condition, Op::And)) {
    const auto* test = conjunct->as<node::TypeOp>();
    if (test != nullptr && isVariable(conjunct->operands[0], variable) && test->target.is(TypeKind::Class))
      return test->target.classId();
  }
  return element.classId();
}

}  // namespace

const Expr& Mover::wholeOf(const Expr& source) const {
  const auto aggregate = RuleBook::aggregateOf(source);
  return aggregate && context_.rules[*aggregate].kind == RuleKind::Lookup ? *context_.rules[*aggregate].value : source;
}

bool Mover::forSomeElement(const Quantified& loop, const Expr& source, const std::function<bool(const Value&)>& move) {
  const Value all = evaluate(source);
  const std::span<const Value> elements = elementsOf(all);
  Bound variable(*this, loop.variable, {}, {&source, true});
  return anyOf(elements.size(), [&](std::size_t i) {
    variable.set(elements[i]);
    return move(elements[i]);
  });
}

bool Mover::pursueLoop(const Expr& expr, const Want& want) {
  const Quantified loop{expr.operands[0], iteratorOf(expr).slot, expr.operands[1]};
  const bool isExtent = wholeOf(loop.source).as<node::AllInstances>() != nullptr;
  if (!isExtent && evaluate(loop.source).isUndefined()) return pursue(loop.source, Want::defined());
  const LoopKind kind = expr.as<node::Loop>()->kind;
  switch (kind) {
    case LoopKind::ForAll:
      return want.asTruth() ? removeWitness(loop, false) : addWitness(loop, false);
    case LoopKind::Exists:
      return want.asTruth() ? addWitness(loop, true) : removeWitness(loop, true);
    case LoopKind::One: {
      const bool hasSome = forSomeElement(loop, loop.source, [&](const Value&) { return isTrue(loop.body); });
      return hasSome && (want.asTruth() || random_.chance(0.5)) ? removeWitness(loop, true) : addWitness(loop, true);
    }
    case LoopKind::Select:
    case LoopKind::Reject:
      return pursueSelection(loop, kind == LoopKind::Select, want);
    case LoopKind::Any:
      if (want.isDefinedness()) return addWitness(loop, true);
      if (want.is(Aim::Be) && !want.value.isNull() && pursueSelection(loop, true, {Aim::Hold, want.value})) return true;
      return removeWitness(loop, true, evaluate(expr));
    case LoopKind::IsUnique:
      return pursueUniqueness(loop, want.asTruth());
    case LoopKind::Collect:
    case LoopKind::CollectNested:
      return pursueCollect(loop, want);
    case LoopKind::SortedBy:
      return pursue(loop.source, want);
    case LoopKind::Closure:
      return pursueClosure(expr, loop, want);
  }
  return false;
}

bool Mover::addWitness(const Quantified& loop, bool truth) {
  const Expr& source = wholeOf(loop.source);
  const auto* extent = source.as<node::AllInstances>();
  const auto convert = [&](const Value& /*element*/) {
    return isTrue(loop.body) != truth && pursue(loop.body, Want::truth(truth));
  };
  const auto convertMember = [&] {
    if (extent == nullptr) return forSomeElement(loop, source, convert);
    const auto member = state_.anyOf(extent->cls, random_);
    if (!member) return false;
    const Bound variable(*this, loop.variable, state_.objectAt(*member), {});
    return convert({});
  };
  const auto bringIn = [&] {
    const auto cls = classAskedBy(model_, truth ? loop.body : source, loop.variable, source.type.element());
    if (!cls) return pursue(source, {Aim::Grow});
    const auto passes = [&](ObjectId object) {
      const Bound variable(*this, loop.variable, state_.objectAt(object), {});
      return isTrue(loop.body) == truth;
    };
    auto object = extent != nullptr ? linker_.create(*cls) : candidateFor(source, *cls, passes);
    if (!object && extent == nullptr) object = candidateFor(source, *cls, {});
    if (!object || (extent == nullptr && !pursue(source, {Aim::Hold, state_.objectAt(*object)}))) return false;
    const Bound variable(*this, loop.variable, state_.objectAt(*object), {});
    return isTrue(loop.body) == truth || convert({}) || context_.freedom == Freedom::Objects;
  };
  return either(0.5, convertMember, bringIn);
}

bool Mover::removeWitness(const Quantified& loop, bool truth, const Value& chosen) {
  return forSomeElement(loop, loop.source, [&](const Value& element) {
    if ((!chosen.isUndefined() && element != chosen) || isTrue(loop.body) != truth) return false;
    return either(
        0.6, [&] { return pursue(loop.body, Want::truth(!truth)); },
        [&] { return pursue(loop.source, {Aim::Lack, element}); });
  });
}

/// Of the elements for which the body has this truth.
bool Mover::pursueSelection(const Quantified& loop, bool truth, const Want& want) {
  if (want.is(Aim::Grow)) return addWitness(loop, truth);
  if (want.is(Aim::Shrink) || want.is(Aim::Lack)) return removeWitness(loop, truth, want.value);
  if (!want.is(Aim::Hold)) return false;
  const Expr& source = wholeOf(loop.source);
  if (source.as<node::AllInstances>() == nullptr && !isOrHolds(evaluate(source), want.value) && !pursue(source, want))
    return false;
  if (!hasType(model_, want.value, source.type.element(), false)) return false;
  const Bound variable(*this, loop.variable, want.value, {});
  return isTrue(loop.body) == truth || pursue(loop.body, Want::truth(truth));
}

bool Mover::pursueUniqueness(const Quantified& loop, bool truth) {
  std::unordered_map<Value, int, ValueHash> counts;
  std::vector<Value> keys;
  forSomeElement(loop, loop.source, [&](const Value&) {
    if (Value key = evaluate(loop.body); ++counts[key] == 1) keys.push_back(std::move(key));
    return false;
  });
  if (!truth && keys.size() < 2) return pursue(loop.source, {Aim::Grow});
  return forSomeElement(loop, loop.source, [&](const Value& element) {
    const Value key = evaluate(loop.body);
    if (!truth) return key != keys.front() && pursue(loop.body, Want::be(keys.front()));
    return counts[key] > 1 && either(
                                  0.7, [&] { return pursue(loop.body, Want::avoid(key)); },
                                  [&] { return pursue(loop.source, {Aim::Lack, element}); });
  });
}

bool Mover::pursueCollect(const Quantified& loop, const Want& want) {
  const bool flattens = loop.body.type.is(TypeKind::Collection);
  if (want.is(Aim::Grow) || want.is(Aim::Shrink)) {
    return either(
        0.5, [&] { return pursue(loop.source, want); },
        [&] {
          return flattens && forSomeElement(loop, loop.source, [&](const Value&) { return pursue(loop.body, want); });
        });
  }
  if (want.is(Aim::Lack)) {
    return forSomeElement(loop, loop.source, [&](const Value& element) {
      return isOrHolds(evaluate(loop.body), want.value) &&
             either(
                 0.5, [&] { return pursue(loop.body, Want::miss(loop.body, want.value)); },
                 [&] { return pursue(loop.source, {Aim::Lack, element}); });
    });
  }
  if (!want.is(Aim::Hold)) return false;
  const Want ofBody = Want::reach(loop.body, want.value);
  const auto bringIn = [&] {
    const auto cls = classAskedBy(model_, loop.source, loop.variable, loop.source.type.element());
    if (!cls) return false;
    std::optional<ObjectId> object;
    const auto* way = loop.body.as<node::Navigate>();
    if (way != nullptr && isVariable(loop.body.operands[0], loop.variable) && want.value.asObject() != nullptr) {
      const auto back = state_.linksAt(way->to, want.value.asObject()->id);
      if (!back.empty() && random_.chance(0.6))
        object = state_.link(random_.pick(back).link).ends[model_.ends[way->from].position];
    }
    if (!object) object = candidateFor(loop.source, *cls, {});
    if (!object || !pursue(loop.source, {Aim::Hold, state_.objectAt(*object)})) return false;
    const Bound variable(*this, loop.variable, state_.objectAt(*object), {});
    return ofBody.isMetBy(evaluate(loop.body)) || pursue(loop.body, ofBody);
  };
  return either(
      0.3, [&] { return forSomeElement(loop, loop.source, [&](const Value&) { return pursue(loop.body, ofBody); }); },
      bringIn);
}

bool Mover::pursueClosure(const Expr& expr, const Quantified& loop, const Want& want) {
  const Value reached = evaluate(expr);
  const auto changeStep = [&] {
    const std::span<const Value> elements = elementsOf(reached);
    Bound variable(*this, loop.variable, {}, {});
    return anyOf(elements.size(), [&](std::size_t i) {
      variable.set(elements[i]);
      if (want.is(Aim::Hold)) return pursue(loop.body, Want::reach(loop.body, want.value));
      if (want.is(Aim::Lack))
        return isOrHolds(evaluate(loop.body), want.value) && pursue(loop.body, Want::miss(loop.body, want.value));
      if (loop.body.type.is(TypeKind::Collection)) return pursue(loop.body, want);
      return evaluate(loop.body).isUndefined() == want.is(Aim::Grow) &&
             pursue(loop.body, want.is(Aim::Grow) ? Want::defined() : Want::be({}));
    });
  };
  const auto changeStart = [&] {
    const Value start = evaluate(loop.source);
    if (!want.is(Aim::Lack) || isOrHolds(start, want.value)) return pursue(loop.source, want);
    return !elementsOf(start).empty() && pursue(loop.source, {Aim::Lack, random_.pick(elementsOf(start))});
  };
  return either(0.75, changeStep, changeStart);
}

bool Mover::pursueCollectionOperation(const Expr& expr, Op op, const Want& want) {
  const Expr& left = expr.operands.front();
  const Expr& right = expr.operands.back();
  const bool adds = want.is(Aim::Hold) || want.is(Aim::Grow);
  if (want.is(Aim::Shrink) && (op == Op::AsSet || op == Op::AsOrderedSet) && random_.chance(0.5) &&
      attempt([&] { return mergeValues(left); }))
    return true;
  if (want.is(Aim::Shrink) && op != Op::Characters) {
    const Value all = evaluate(expr);
    return !elementsOf(all).empty() &&
           (op == Op::SetOf ? pursue(left, Want::be({}))
                            : pursueCollectionOperation(expr, op, {Aim::Lack, random_.pick(elementsOf(all))}));
  }
  const auto bring = [&](const Expr& operand, bool holds) {
    if (want.is(Aim::Grow))
      return holds ? pursue(operand, operand.type.is(TypeKind::Collection) ? want : Want::avoid(evaluate(operand)))
                   : pursue(operand, {Aim::Shrink});
    const Want ofOperand = holds ? Want::reach(operand, want.value) : Want::miss(operand, want.value);
    return !ofOperand.isMetBy(evaluate(operand)) && pursue(operand, ofOperand);
  };
  const auto bringEither = [&](bool ofLeft, bool ofRight) {
    return either(0.5, [&] { return bring(left, ofLeft); }, [&] { return bring(right, ofRight); });
  };
  const auto bringBoth = [&](bool ofLeft, bool ofRight) {
    const bool didLeft = bring(left, ofLeft);
    return (want.is(Aim::Grow) && didLeft) || bring(right, ofRight) || didLeft;
  };
  switch (op) {
    case Op::AsSet:
    case Op::AsBag:
    case Op::AsSequence:
    case Op::AsOrderedSet:
    case Op::Reverse:
      return pursue(left, want);
    case Op::SetOf:
      return bring(left, adds);
    case Op::Union:
    case Op::Including:
    case Op::Append:
    case Op::Prepend:
      return adds ? bringEither(true, true) : bringBoth(false, false);
    case Op::Intersection:
      return adds ? bringBoth(true, true) : bringEither(false, false);
    case Op::Excluding:
    case Op::Difference:
      return adds ? bringBoth(true, false) : bringEither(false, true);
    case Op::Characters:
      return pursueCharacter(left, want);
    default:
      return perturb(expr);
  }
}

/// Makes the values of a `collect` fewer, by giving one element the value of another.
bool Mover::mergeValues(const Expr& collection) {
  if (!collection.is(LoopKind::Collect) || collection.operands[1].type.is(TypeKind::Collection)) return false;
  const Value all = evaluate(collection);
  if (elementsOf(all).empty()) return false;
  const Want common = Want::be(random_.pick(elementsOf(all)));
  const Quantified loop{collection.operands[0], iteratorOf(collection).slot, collection.operands[1]};
  return forSomeElement(loop, loop.source, [&](const Value&) {
    return !common.isMetBy(evaluate(loop.body)) && pursue(loop.body, common);
  });
}

/// One step towards being another collection, or away from it.
bool Mover::pursueCollectionValue(const Expr& expr, const Want& want) {
  if (want.is(Aim::Avoid)) {
    return either(0.5, [&] { return pursue(expr, {Aim::Grow}); }, [&] { return pursue(expr, {Aim::Shrink}); });
  }
  const Value current = evaluate(expr);
  std::vector<Want> steps;
  for (const Value& element : elementsOf(want.value)) {
    if (!isOrHolds(current, element)) steps.push_back({Aim::Hold, element});
  }
  for (const Value& element : elementsOf(current)) {
    if (!isOrHolds(want.value, element)) steps.push_back({Aim::Lack, element});
  }
  return steps.empty() ? perturb(expr) : anyOf(steps.size(), [&](std::size_t i) { return pursue(expr, steps[i]); });
}

bool Mover::pursueExtent(ClassId cls, const Want& want) {
  if (want.is(Aim::Grow)) return linker_.create(cls).has_value();
  if (want.is(Aim::Lack)) return want.value.asObject() != nullptr && linker_.destroy(want.value.asObject()->id);
  const auto object = want.is(Aim::Shrink) ? state_.anyOf(cls, random_) : std::nullopt;
  return object && linker_.destroy(*object);
}

}  // namespace specimen
