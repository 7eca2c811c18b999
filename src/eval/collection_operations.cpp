#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "eval/evaluation.hpp"
#include "eval/library/primitives.hpp"

namespace specimen {
namespace {

void addRange(const Value& first, const Value& last, ElementList& items) {
  if (first.asNumeric() == nullptr || last.asNumeric() == nullptr) return items.add({});
  const Number& end = last.asNumeric()->number;
  const Number distance = std::max(end - first.asNumeric()->number, Number(0));
  requireCollectionSize(distance.toInt().value_or(limits::collectionSize) + std::size_t{1});
  for (Number next = first.asNumeric()->number; next <= end; next = next + 1) items.add(Value::integer(next));
}

/// Of `size`, `isEmpty` or `notEmpty`.
Value sizeAnswer(Op op, std::size_t size) {
  return op == Op::Size ? primitive::integerOf(size) : Value::boolean((size == 0) == (op == Op::IsEmpty));
}

/// Of `count`, `includes` or `excludes`.
Value countAnswer(Op op, std::size_t count) {
  return op == Op::Count ? primitive::integerOf(count) : Value::boolean((count == 0) == (op == Op::Excludes));
}

}  // namespace

void Evaluation::gather(const Expr& expr, Frame& frame, Arrangement needed, ElementList& result) {
  const auto* typeOp = expr.as<node::TypeOp>();
  if (expr.type.is(TypeKind::Collection) && simpleStep(expr) != nullptr) {
    Partners partners;
    if (const Identity* source = sourceOf(expr, frame, result); source && listPartners(expr, *source, partners, result))
      addPartners(expr, partners, result);
  } else if (expr.as<node::Loop>() != nullptr) {
    loop(expr, frame, needed, result);
  } else if (expr.as<node::CollectionLiteral>() != nullptr) {
    collectionLiteral(expr, frame, result);
  } else if (typeOp != nullptr && isSelection(*typeOp)) {
    selectByType(expr, frame, needed, result);
  } else if (expr.is(Op::AsSet)) {
    // Of equal numbers the first is kept, and 2 is not 2.0.
    const bool hasObjects = expr.type.element().is(TypeKind::Class);
    gather(expr.operands[0], frame, hasObjects ? Arrangement::Members : Arrangement::Ordered, result);
    result.isListed() ? result.becomeSet() : result.assign(combine(expr, {&result.whole(), 1}));
  } else if (expr.is(Op::SetOf) || expr.is(Op::Characters)) {
    listParts(expr, frame, result);
  } else {
    result.assign(evaluate(expr, frame));
  }
  result.arrange(needed);
}

Value Evaluation::gathered(const Expr& expr, Frame& frame) {
  ElementList result;
  gather(expr, frame, Arrangement::Ordered, result);
  return result.value();
}

void Evaluation::collectionLiteral(const Expr& expr, Frame& frame, ElementList& result) {
  const auto inputs = [&] {
    Values values;
    for (const Slot slot : expr.freeVariables) values.push_back(slotIn(frame, slot));
    return values;
  };
  remember(&expr, inputs, result, [&] {
    const CollectionKind kind = expr.type.collection;
    const Arrangement withoutRepeats = isOrdered(kind) ? Arrangement::Ordered : Arrangement::Counted;
    result.start(kind, isUnique(kind) ? Arrangement::Members : withoutRepeats);
    for (const Expr& item : expr.operands) {
      if (item.as<node::Range>() != nullptr) {
        const Values bounds = operandsOf(item, frame);
        if (isOmg() && !std::ranges::all_of(bounds, &Value::asNumeric)) return result.assign(Value::invalid());
        addRange(bounds[0], bounds[1], result);
      } else {
        result.add(evaluate(item, frame));
        if (result.items().back().isInvalid()) return result.assign(Value::invalid());
      }
    }
  });
}

void Evaluation::selectByType(const Expr& expr, Frame& frame, Arrangement needed, ElementList& result) {
  ElementList source;
  // A Set must have lost its repeats first, since 2 and 2.0 differ in type.
  gather(expr.operands[0], frame, std::max(needed, Arrangement::Counted), source);
  if (!source.isListed()) return result.assign(combine(expr, {&source.whole(), 1}));
  budget_.spend(source.items().size());
  result.start(source.kind(), source.arrangement());
  for (const Value& element : source.items()) {
    if (!element.isNull() && fits(element, *expr.as<node::TypeOp>())) result.add(element);
  }
}

/// The Set of a single value, or the characters of a string.
void Evaluation::listParts(const Expr& expr, Frame& frame, ElementList& result) {
  Value made;
  const Value& whole = read(expr.operands[0], frame, made);
  if (whole.isInvalid() || !isSmallScalar(whole) || (expr.is(Op::Characters) && whole.asString() == nullptr))
    return result.assign(combine(expr, {&whole, 1}));
  result.start(expr.is(Op::SetOf) ? CollectionKind::Set : CollectionKind::Sequence, Arrangement::Ordered);
  if (expr.is(Op::SetOf)) {
    if (!whole.isNull()) result.add(whole);
    return;
  }
  for (std::string_view rest = *whole.asString(); !rest.empty();) {
    const std::string_view character = firstCodePoints(rest, 1);
    result.add(Value::string(std::string(character)));
    rest.remove_prefix(character.size());
  }
}

Value Evaluation::sizeQuery(const Expr& expr, Op op, Frame& frame) {
  const Expr& receiver = expr.operands[0];
  ElementList all;
  if (receiver.type.is(TypeKind::Collection) && simpleStep(receiver) != nullptr) {
    Partners partners;
    if (const Identity* source = sourceOf(receiver, frame, all);
        source && listPartners(receiver, *source, partners, all))
      return sizeAnswer(op, partners.size());
  } else {
    gather(receiver, frame, op == Op::Size ? Arrangement::Counted : Arrangement::Members, all);
  }
  return all.isCollection() ? sizeAnswer(op, all.items().size()) : combine(expr, {&all.whole(), 1});
}

Value Evaluation::memberQuery(const Expr& expr, Op op, Frame& frame) {
  const Expr& receiver = expr.operands[0];
  if (receiver.type.is(TypeKind::Collection) && simpleStep(receiver) != nullptr) return partnerQuery(expr, op, frame);
  if (std::optional<Value> answer = op != Op::Count ? closureMembership(expr, frame) : std::nullopt) return *answer;
  ElementList all;
  if (!gatherMatching(receiver, expr.operands[1], frame, all))
    gather(receiver, frame, op == Op::Count ? Arrangement::Counted : Arrangement::Members, all);
  return lookUp(expr, all, evaluate(expr.operands[1], frame));
}

/// The same of a simple navigation.
Value Evaluation::partnerQuery(const Expr& expr, Op op, Frame& frame) {
  const Expr& receiver = expr.operands[0];
  const auto [from, to] = *receiver.as<node::Navigate>();
  ElementList all;
  const Identity* source = sourceOf(receiver, frame, all);
  Value other;
  const Identity* sought = objectOf(expr.operands[1], frame, other);
  Partners partners;
  const auto answer = [&](ObjectId id) { return countAnswer(op, std::ranges::count(partners, id, &Partner::object)); };
  if (source != nullptr && sought != nullptr && !model_.ends[from].multiplicity.isMany()) {
    // One partner is quicker to read than many.
    if (model_.isKindOf(sought->cls, model_.ends[to].cls)) state_.appendPartners(to, from, sought->id, partners);
    return answer(source->id);
  }
  if (source != nullptr && listPartners(receiver, *source, partners, all)) {
    if (sought != nullptr) return answer(sought->id);
    addPartners(receiver, partners, all);
  }
  return lookUp(expr, all, sought != nullptr ? valueOf(sought->id) : other);
}

Value Evaluation::lookUp(const Expr& expr, ElementList& all, Value sought) {
  if (!all.isListed() || sought.isInvalid()) return combine(expr, std::array{all.value(), std::move(sought)});
  return countAnswer(expr.as<node::Builtin>()->op, std::ranges::count(all.items(), sought));
}

Value Evaluation::subsetQuery(const Expr& expr, Op op, Frame& frame) {
  constexpr std::size_t mostComparisons = 256;
  ElementList all;
  ElementList sought;
  gather(expr.operands[0], frame, Arrangement::Members, all);
  gather(expr.operands[1], frame, Arrangement::Members, sought);
  const auto isShort = [](const ElementList& side) {
    return side.isListed() || (side.isCollection() && !isLarge(side.whole()));
  };
  if (!isShort(all) || !isShort(sought) || all.items().size() * sought.items().size() > mostComparisons)
    return combine(expr, std::array{all.value(), sought.value()});
  return Value::boolean(std::ranges::all_of(sought.items(), [&](const Value& element) {
    return (std::ranges::find(all.items(), element) != all.items().end()) == (op == Op::IncludesAll);
  }));
}

Value Evaluation::sum(const Expr& expr, Frame& frame) {
  ElementList all;
  gather(expr.operands[0], frame, Arrangement::Counted, all);
  const auto isAddend = [](const Value& value) { return value.asNumeric() != nullptr && isSmallScalar(value); };
  if (!all.isListed() || !std::ranges::all_of(all.items(), isAddend)) return combine(expr, {&all.value(), 1});
  Numeric total{0, expr.type.is(TypeKind::Real)};
  for (const Value& addend : all.items()) {
    total.number = total.number + addend.asNumeric()->number;
    total.isReal = total.isReal || addend.asNumeric()->isReal;
  }
  return Value(std::move(total));
}

}  // namespace specimen
