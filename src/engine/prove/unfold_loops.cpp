// The unfolder's rules for iterators.
#include <algorithm>

#include "base/vectors.hpp"
#include "engine/prove/unfolder.hpp"
#include "ground/operations.hpp"
#include "ground/values/invalid.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/theory_values.hpp"

namespace specimen {

Lit Unfolder::some(const Elements& source, std::span<const Slot> variables, const Frame& frame,
                   const std::function<Lit(const Frame&)>& test) {
  if (variables.empty()) return test(frame);
  return source.some([=, this, all = std::vector(variables.begin(), variables.end())](const Sym& element) {
    return some(source, std::span(all).subspan(1), frame.with(all.front(), {element}), test);
  });
}

Operand Unfolder::loop(const Expr& expr, const node::Loop& loop, const Frame& frame) {
  const Operand source = value(expr.operands[0], frame);
  const Lit hasSource = isDefined(source);
  if (hasSource == never) return {failure()};
  return mergeOperands(circuit_, {{hasSource, loopOver(expr, loop, elementsOf(source), frame)}}, failure());
}

Operand Unfolder::loopOver(const Expr& expr, const node::Loop& loop, const Elements& source, const Frame& frame) {
  const Expr& body = expr.operands[1];
  const std::vector<Slot> variables = mapped(loop.variables, &Binding::slot);
  const auto someVerdict = [&](const std::function<Lit(Truth)>& test) {
    return some(source, variables, frame, [this, &body, test](const Frame& inner) { return test(truth(body, inner)); });
  };
  const auto isInvalidVerdict = [](Truth verdict) { return verdict.invalid; };
  if (loop.kind == LoopKind::ForAll || loop.kind == LoopKind::Exists) {
    const bool isUniversal = loop.kind == LoopKind::ForAll;
    const auto decides = [isUniversal](Truth verdict) { return isUniversal ? verdict.no : verdict.yes; };
    const auto isNotIdle = [isUniversal](Truth verdict) { return isUniversal ? !verdict.yes : !verdict.no; };
    if (!isOmg()) return boolean(isUniversal ? !someVerdict(isNotIdle) : someVerdict(decides));
    const Lit isDecided = someVerdict(decides);
    const Lit isIdle = circuit_.both(!isDecided, !someVerdict(isNotIdle));
    const Lit invalid = circuit_.all({!isDecided, !isIdle, someVerdict(isInvalidVerdict)});
    return boolean(isUniversal ? Truth{isIdle, isDecided, invalid} : Truth{isDecided, isIdle, invalid});
  }
  if (variables.size() > 1) throw Inexpressible();
  if (loop.kind == LoopKind::Closure) return closure(expr, loop.variables.front(), source, frame);
  const auto ofElement = [this, &body, frame, variable = variables.front()](const Sym& element) {
    return value(body, frame.with(variable, {element}));
  };
  const Elements::Predicate passes = [ofElement, rejects = loop.kind == LoopKind::Reject](const Sym& element) {
    const Lit isTrue = truthOf(ofElement(element).value).yes;
    return rejects ? !isTrue : isTrue;
  };
  const bool isSet = isUnique(expr.operands[0].type.collection);
  const bool takesValues =
      loop.kind == LoopKind::Collect || loop.kind == LoopKind::CollectNested || loop.kind == LoopKind::IsUnique;
  // Whether the body can be expressed must not wait for the first element.
  if (!isScalarType(model_, body.type.is(TypeKind::Collection) ? body.type.element() : body.type))
    throw Inexpressible();
  const Lit spoilt = !isOmg() ? never : source.some([=, this](const Sym& element) {
    const Operand found = ofElement(element);
    return takesValues ? isInvalid(found.value) : !isDefined(found);
  });
  Operand result;
  switch (loop.kind) {
    case LoopKind::Select:
    case LoopKind::Reject:
      result = Operand::of(filtered(circuit_, source, passes));
      break;
    case LoopKind::SortedBy:
      result = Operand::of(source);
      break;
    case LoopKind::One: {
      const Lit hasAny = source.some(passes);
      result = boolean(isSet ? circuit_.both(hasAny, !hasTwo(source, passes))
                             : relateTerms(circuit_, Op::Equal, sizeOf(filtered(circuit_, source, passes)),
                                           circuit_.terms().integer(1)));
      break;
    }
    case LoopKind::Any:
      result = aggregate(expr, Op::First, filtered(circuit_, source, passes), frame);
      break;
    case LoopKind::IsUnique:
      if (!isSet || body.type.is(TypeKind::Collection)) throw Inexpressible();
      result = boolean(!source.some([=, this](const Sym& one) {
        return source.some([=, this](const Sym& other) {
          const Lit differ = !objects_.equal(one, other);
          const Sym key = ofElement(one).value;
          return differ == never ? never : circuit_.both(differ, objects_.equal(key, ofElement(other).value));
        });
      }));
      break;
    default:
      result = Operand::of(flatMapped(source, [=, this, &body](const Sym& element) {
        Operand found = ofElement(element);
        invalidToNull(found.value);
        return spliced(found, body.type);
      }));
  }
  result.value = invalidWhere(circuit_, spoilt, result.value);
  return result;
}

/// Only one that adds something to its accumulator for each element.
Operand Unfolder::iterate(const Expr& expr, const node::Iterate& loop, const Frame& frame) {
  const Expr& body = expr.operands[2];
  const Slot total = loop.accumulator.slot;
  const auto isTotal = [&](const Expr& each) { return each.as<node::Variable>() != nullptr && each.reads(total); };
  if (loop.variables.size() > 1 || !body.is(Op::Add) || std::ranges::none_of(body.operands, isTotal))
    throw Inexpressible();
  const Expr& addend = body.operands[isTotal(body.operands[0]) ? 1 : 0];
  if (addend.reads(total)) throw Inexpressible();
  const Operand source = value(expr.operands[0], frame);
  const Elements addends = flatMapped(
      elementsOf(source), [this, &addend, frame, variable = loop.variables.front().slot](const Sym& element) {
        return listed(circuit_, {{always, value(addend, frame.with(variable, {element})).value}});
      });
  const Sym initial = value(expr.operands[1], frame).value;
  const Sym sum =
      applySymbolic(circuit_, Op::Add, {initial, sumOver(addends, expr.type).value}, expr.type, model_.dialect);
  // Without elements, null stays null rather than failing.
  const Lit staysNull =
      isOmg() && isNull(initial) != never ? circuit_.both(isNull(initial), !addends.some(anyElement)) : never;
  return {choose(circuit_, isDefined(source), choose(circuit_, staysNull, Sym(), sum), failure())};
}

}  // namespace specimen
