#include "ground/behaviour/hints.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "ground/operations.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/theory_values.hpp"

namespace specimen {
namespace {

struct HintFinder {
  const Model& model;
  const std::vector<Sym>& outerFrame;
  const std::function<Grounder&()>& present;
  const std::function<bool(const Expr&, const Expr&)>& isWanted;
  const std::function<void(const Hint&)>& visit;
  std::map<Slot, Sym> bound;
  int definitionDepth = 0;

  Sym valueOf(const Expr& expr) {
    std::vector<Sym> frame = outerFrame;
    for (const auto& [slot, value] : bound) {
      if (frame.size() <= slot) frame.resize(slot + 1);
      frame[slot] = value;
    }
    return valueIn(present(), expr, std::move(frame)).value;
  }

  static bool isComparison(const Expr& expr) {
    return expr.is(Op::Equal) || expr.is(Op::Less) || expr.is(Op::LessEqual) || expr.is(Op::Greater) ||
           expr.is(Op::GreaterEqual);
  }

  bool isTarget(const Expr& expr, const Expr& source) const {
    const auto* variable = expr.as<node::Variable>();
    return (variable != nullptr ? definitionDepth == 0 && !bound.contains(variable->slot)
                                : expr.as<node::Attribute>() != nullptr) &&
           isWanted(expr, source);
  }

  static bool isNumber(const Expr& expr) { return expr.type.is(TypeKind::Integer) || expr.type.is(TypeKind::Real); }

  static bool isInvertible(const Expr& expr) {
    return expr.is(Op::Add) || expr.is(Op::Subtract) || expr.is(Op::Multiply) || expr.is(Op::Divide) ||
           expr.is(Op::Negate);
  }

  /// Of a derived attribute or a query, unless too many have been followed.
  const Expr* definitionOf(const Expr& expr) const {
    if (definitionDepth == budgets::followedCalls || !isNumber(expr)) return nullptr;
    const auto* attribute = expr.as<node::Attribute>();
    const auto* call = expr.as<node::Call>();
    if (attribute == nullptr && call == nullptr) return nullptr;
    const std::optional<Expr>& definition =
        call != nullptr ? model.operations[call->operation].query : model.attributes[attribute->attribute].derivation;
    return definition ? &*definition : nullptr;
  }

  bool leadsToTarget(const Expr& expr, const Expr& source) {
    if (const Expr* definition = definitionOf(expr)) {
      ++definitionDepth;
      const bool leads = leadsToTarget(*definition, source);
      --definitionDepth;
      return leads;
    }
    const auto leads = [&](const Expr& operand) { return leadsToTarget(operand, source); };
    return isInvertible(expr) ? std::ranges::any_of(expr.operands, leads) : isNumber(expr) && isTarget(expr, source);
  }

  Sym computed(Op op, std::vector<Sym> operands, const Type& type) {
    return applySymbolic(present().circuit(), op, std::move(operands), type);
  }

  void offer(const Expr& target, const Sym& value, std::optional<Op> step) {
    visit({&target, target.operands.empty() ? Sym() : valueOf(target.operands[0]),
           step ? computed(*step, {value, Sym(Value::integer(1))}, target.type) : value});
  }

  /// What one operand must be for the arithmetic to give `whole`.
  Sym inverse(const Expr& arithmetic, std::size_t place, const Sym& whole) {
    const Type& type = arithmetic.type;
    if (arithmetic.is(Op::Negate)) return computed(Op::Negate, {whole}, type);
    const Sym other = valueOf(arithmetic.operands[1 - place]);
    const Op divide = type.is(TypeKind::Integer) ? Op::Div : Op::Divide;
    if (arithmetic.is(Op::Add)) return computed(Op::Subtract, {whole, other}, type);
    if (arithmetic.is(Op::Multiply)) return computed(divide, {whole, other}, type);
    if (place == 0) return computed(arithmetic.is(Op::Subtract) ? Op::Add : Op::Multiply, {whole, other}, type);
    return computed(arithmetic.is(Op::Subtract) ? Op::Subtract : divide, {other, whole}, type);
  }

  /// Solves `part = wanted` for each target within the part.
  void isolate(const Expr& part, Sym wanted, const Type& wantedType, const Expr& comparison) {
    if (part.type.is(TypeKind::Integer) && !wantedType.is(TypeKind::Integer))
      wanted = computed(Op::Floor, {wanted}, part.type);
    if (const Expr* definition = definitionOf(part)) {
      std::map<Slot, Sym> frame;
      for (const Expr& operand : part.operands) frame.emplace(static_cast<Slot>(frame.size()), valueOf(operand));
      std::swap(bound, frame);
      ++definitionDepth;
      isolate(*definition, wanted, part.type, comparison);
      --definitionDepth;
      std::swap(bound, frame);
      return;
    }
    if (isInvertible(part)) {
      for (std::size_t place = 0; place < part.operands.size(); ++place) {
        if (leadsToTarget(part.operands[place], comparison))
          isolate(part.operands[place], inverse(part, place, wanted), part.type, comparison);
      }
      return;
    }
    offer(part, wanted, std::nullopt);
    if (comparison.is(Op::Equal)) return;
    for (const Op step : {Op::Add, Op::Subtract}) offer(part, wanted, step);
  }

  void compare(const Expr& expr, std::size_t side) {
    const Expr& target = expr.operands[side];
    const Expr& source = expr.operands[1 - side];
    if (isInvertible(target) || definitionOf(target) != nullptr) {
      // In `total = a + b`, it is the total that is meant to follow.
      if (isNumber(source) && !isTarget(source, expr) && leadsToTarget(target, expr))
        isolate(target, valueOf(source), source.type, expr);
      return;
    }
    if (!isTarget(target, source) || !conforms(model, source.type, target.type)) return;
    std::optional<Op> step;
    if (isNumber(target) && (expr.is(Op::Less) || expr.is(Op::Greater)))
      step = expr.is(Op::Less) == (side == 0) ? Op::Subtract : Op::Add;
    offer(target, valueOf(source), step);
  }

  /// A collection that must have an element, or lack it, may be the present one with just that change.
  void adjust(const Expr& membership) {
    const Expr& target = membership.operands[0];
    const Expr& element = membership.operands[1];
    if (target.as<node::Attribute>() == nullptr || !isTarget(target, element) ||
        !conforms(model, element.type, target.type.element()))
      return;
    const Op change = membership.is(Op::Includes) ? Op::Including : Op::Excluding;
    offer(target, computed(change, {valueOf(target), valueOf(element)}, target.type), std::nullopt);
  }

  void bind(Slot slot, const Sym& value, const std::function<void()>& within) {
    const std::map<Slot, Sym> outer = bound;
    bound[slot] = value;
    within();
    bound = outer;
  }

  void loop(const Expr& body, std::span<const Binding> variables, const Sym& source) {
    if (variables.empty()) return walk(body);
    for (const Case& each : source.cases()) {
      const auto group = each.group();
      if (!group) continue;
      for (const Item& item : group->items)
        bind(variables.front().slot, item.value, [&] { loop(body, variables.subspan(1), source); });
    }
  }

  static bool isMembership(const Expr& expr) { return expr.is(Op::Includes) || expr.is(Op::Excludes); }

  static bool compares(const Expr& expr) {
    return isComparison(expr) || isMembership(expr) || std::ranges::any_of(expr.operands, compares);
  }

  void walk(const Expr& expr) {
    if (expr.as<node::AtPre>() != nullptr || expr.as<node::Iterate>() != nullptr || !compares(expr)) return;
    if (const auto* let = expr.as<node::Let>()) {
      walk(expr.operands[0]);
      return bind(let->variable.slot, valueOf(expr.operands[0]), [&] { walk(expr.operands[1]); });
    }
    if (const auto* iterator = expr.as<node::Loop>()) {
      walk(expr.operands[0]);
      if (compares(expr.operands[1])) loop(expr.operands[1], iterator->variables, valueOf(expr.operands[0]));
      return;
    }
    for (const Expr& operand : expr.operands) walk(operand);
    if (isMembership(expr)) adjust(expr);
    if (!isComparison(expr)) return;
    compare(expr, 0);
    compare(expr, 1);
  }
};

void addPlainNumber(Circuit& circuit, const Case& number, std::vector<Lit>& soft) {
  const Word& word = number.as<Quantity>()->numerator;
  const auto prefer = [&](Lit lit) { soft.push_back(circuit.implies(number.guard, lit)); };
  prefer(equal(circuit, symOf(number), Sym(Value::integer(1))));
  prefer(less(circuit, Word::of(0), word));
  prefer(!word.isNegative());
  for (std::size_t bit = word.bits.size(); bit-- > 0;) prefer(circuit.same(word.bits[bit], word.isNegative()));
}

void addPlainTerm(Circuit& circuit, const Case& number, std::vector<Lit>& soft) {
  const auto prefer = [&](Lit lit) { soft.push_back(circuit.implies(number.guard, lit)); };
  const TermId term = number.as<TheoryValue>()->term;
  const auto whole = [&](int value) { return circuit.terms().integer(value); };
  prefer(relateTerms(circuit, Op::Equal, term, whole(1)));
  prefer(relateTerms(circuit, Op::Less, whole(0), term));
  prefer(!relateTerms(circuit, Op::Less, term, whole(0)));
  for (const int most : {100, 10, 5, 3, 2}) prefer(!relateTerms(circuit, Op::Less, whole(most), term));
}

}  // namespace

void forEachHint(const Model& model, const Expr& condition, const std::vector<Sym>& frame,
                 const std::function<Grounder&()>& present,
                 const std::function<bool(const Expr& target, const Expr& source)>& isWanted,
                 const std::function<void(const Hint&)>& visit) {
  HintFinder{model, frame, present, isWanted, visit}.walk(condition);
}

void addPlainness(Circuit& circuit, const Sym& value, std::vector<Lit>& soft) {
  for (std::size_t last = value.cases().size(); last-- > 1;) soft.push_back(!value.cases()[last].guard);
  for (const Case& each : value.cases()) {
    if (each.as<Quantity>() != nullptr) addPlainNumber(circuit, each, soft);
    if (each.as<TheoryValue>() != nullptr && each.isNumber()) addPlainTerm(circuit, each, soft);
    if (const auto* group = each.as<Group>()) {
      for (std::size_t last = group->items.size(); last-- > 0;) soft.push_back(!group->items[last].guard);
      for (const Item& item : group->items) addPlainness(circuit, item.value, soft);
    } else if (const auto* record = each.as<Record>()) {
      for (const Sym& part : record->parts) addPlainness(circuit, part, soft);
    }
  }
}

}  // namespace specimen
