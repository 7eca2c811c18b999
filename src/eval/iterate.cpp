#include <algorithm>
#include <array>

#include "eval/accumulator.hpp"
#include "eval/evaluation.hpp"
#include "eval/library/library.hpp"

namespace specimen {
namespace {

bool isSlot(const Expr& expr, Slot slot) {
  return expr.as<node::Variable>() != nullptr && expr.as<node::Variable>()->slot == slot;
}

std::optional<Op> operationOf(const Expr& expr) {
  if (const auto* builtin = expr.as<node::Builtin>()) return builtin->op;
  return expr.as<node::Dynamic>() != nullptr ? expr.as<node::Dynamic>()->inPlace : std::nullopt;
}

bool isEditOf(const Expr& expr, Slot accumulator);

/// Of an operation that makes its value of the accumulator's, the operand through which that comes.
std::optional<std::size_t> editedSide(const Expr& expr, Slot accumulator) {
  static constexpr std::array edits{Op::Concat,  Op::Union, Op::Including, Op::Excluding,  Op::Difference,  Op::Append,
                                    Op::Prepend, Op::AsSet, Op::AsBag,     Op::AsSequence, Op::AsOrderedSet};
  const std::optional<Op> op = operationOf(expr);
  if (!op || std::ranges::count(edits, *op) == 0) return std::nullopt;
  if (isEditOf(expr.operands[0], accumulator)) return 0;
  if ((op == Op::Concat || op == Op::Union) && isEditOf(expr.operands[1], accumulator)) return 1;
  return std::nullopt;
}

/// Whether it is an inner `iterate` that takes the accumulator over.
bool carriesOn(const Expr& expr, Slot accumulator) {
  return expr.as<node::Iterate>() != nullptr && !expr.operands[2].reads(accumulator) &&
         isEditOf(expr.operands[1], accumulator);
}

bool isEditOf(const Expr& expr, Slot accumulator) {
  if (!expr.reads(accumulator)) return false;
  if (expr.as<node::If>() != nullptr)
    return isEditOf(expr.operands[1], accumulator) || isEditOf(expr.operands[2], accumulator);
  if (expr.as<node::Let>() != nullptr) return isEditOf(expr.operands[1], accumulator);
  return isSlot(expr, accumulator) || editedSide(expr, accumulator) || carriesOn(expr, accumulator);
}

}  // namespace

/// Runs the rounds of an `iterate`. A body that adds to the accumulator, or takes from it, does so in place: to copy it
/// in each round would take quadratic time.
class Evaluation::Accumulation {
 public:
  Accumulation(Evaluation& evaluation, Frame& frame, Value initial)
      : evaluation_(evaluation), frame_(frame), accumulator_(std::move(initial), evaluation.model_.dialect) {}

  Value run(const Expr& iterate, const Collection& source) && {
    runRounds(iterate, source);
    return accumulator_.value();
  }

 private:
  void runRounds(const Expr& iterate, const Collection& source) {
    const node::Iterate& node = *iterate.as<node::Iterate>();
    const Rebinding variable(frame_, node.accumulator.slot);
    const Slot outer = std::exchange(slot_, node.accumulator.slot);
    evaluation_.forEach(node.variables, source.elements, frame_, [&] { become(iterate.operands[2]); });
    slot_ = outer;
  }

  /// Gives the accumulator the expression's value. All that reads the accumulator is evaluated before the first edit.
  void become(const Expr& expr) {
    if (isSlot(expr, slot_)) return;
    if (!isEditOf(expr, slot_)) return accumulator_.assign(valueOf(expr));
    if (const auto side = editedSide(expr, slot_)) return edit(expr, *side);
    if (expr.as<node::Iterate>() != nullptr && evaluation_.late_ != nullptr) return carryOnLate(expr);
    const Value first = valueOf(expr.operands[0]);
    if (const auto* let = expr.as<node::Let>()) {
      Rebinding variable(frame_, let->variable.slot);
      variable.set(first);
      become(expr.operands[1]);
    } else if (evaluation_.failsIf(first)) {
      accumulator_.assign(evaluation_.failure());
    } else if (expr.as<node::If>() != nullptr) {
      become(expr.operands[first.isTrue() ? 1 : 2]);
    } else {
      become(expr.operands[1]);
      runRounds(expr, *first.asCollection());
    }
  }

  void carryOnLate(const Expr& iterate) {
    if (iterate.operands[0].reads(slot_)) frame_[slot_] = whole();
    const Value source = evaluation_.late_->elementsOf(iterate.operands[0], frame_);
    become(iterate.operands[1]);
    runRounds(iterate, *source.asCollection());
  }

  void edit(const Expr& expr, std::size_t side) {
    const bool isBinary = expr.operands.size() == 2;
    std::array<Value, 2> operands;
    // Where operands may have effects, they go from left to right.
    const bool waits = isBinary && side == 0 && evaluation_.late_ != nullptr && !expr.operands[1].reads(slot_);
    if (isBinary && !waits) operands.at(1 - side) = valueOf(expr.operands[1 - side]);
    become(expr.operands[side]);
    if (waits) operands[1] = valueOf(expr.operands[1]);
    if (accumulator_.edit(*operationOf(expr), side, operands.at(1 - side))) return chargeFor(operands.at(1 - side));
    operands.at(side) = whole();
    accumulator_.assignEdited(evaluation_.combine(expr, std::span(operands).first(expr.operands.size())));
  }

  Value valueOf(const Expr& expr) {
    if (!expr.reads(slot_)) return evaluation_.evaluate(expr, frame_);
    if (std::optional<Value> known = accumulator_.isDraft() ? valueFromDraft(expr) : std::nullopt) return *known;
    frame_[slot_] = whole();
    return evaluation_.evaluate(expr, frame_);
  }

  /// Takes conditions and operations apart, in the hope that they only ask the accumulator for its size or an element.
  std::optional<Value> valueFromDraft(const Expr& expr) {
    if (expr.as<node::If>() != nullptr) {
      const Value condition = valueOf(expr.operands[0]);
      return evaluation_.failsIf(condition) ? evaluation_.failure()
                                            : valueOf(expr.operands[condition.isTrue() ? 1 : 2]);
    }
    if (expr.is(Op::And) || expr.is(Op::Or) || expr.is(Op::Implies)) {
      const Value left = valueOf(expr.operands[0]);
      if (expr.is(Op::Or) ? left.isTrue() : left.isFalse()) return Value::boolean(!expr.is(Op::And));
      return specimen::apply(expr.as<node::Builtin>()->op, std::array{left, valueOf(expr.operands[1])}, expr.type);
    }
    if (!takesItsOperandsFirst(expr)) return std::nullopt;
    const bool asksDraft = operationOf(expr) && isSlot(expr.operands[0], slot_);
    std::vector<Value> operands(expr.operands.size());
    for (std::size_t place = asksDraft ? 1 : 0; place < operands.size(); ++place)
      operands[place] = valueOf(expr.operands[place]);
    if (asksDraft) {
      if (std::optional<Value> answer = accumulator_.query(*operationOf(expr), operands.back())) return answer;
      operands[0] = whole();
    }
    return evaluation_.combine(expr, operands);
  }

  static bool takesItsOperandsFirst(const Expr& expr) {
    return expr.as<node::Builtin>() != nullptr || expr.as<node::Attribute>() != nullptr ||
           expr.as<node::Navigate>() != nullptr || expr.as<node::Part>() != nullptr ||
           expr.as<node::TupleLiteral>() != nullptr || expr.as<node::Call>() != nullptr ||
           expr.as<node::Dynamic>() != nullptr;
  }

  Value whole() {
    const bool wasDraft = accumulator_.isDraft();
    if (const Value& value = accumulator_.value(); wasDraft) chargeFor(value);
    return accumulator_.value();
  }

  void chargeFor(const Value& value) { evaluation_.budget_.spend(footprint(value) / Budget::bytesPerStep); }

  Evaluation& evaluation_;
  Frame& frame_;
  Accumulator accumulator_;
  Slot slot_ = 0;
};

Value Evaluation::iterate(const Expr& expr, Frame& frame) {
  const Value source =
      late_ != nullptr ? late_->elementsOf(expr.operands[0], frame) : evaluate(expr.operands[0], frame);
  if (source.isUndefined()) return failure();
  Values inputs{source, evaluate(expr.operands[1], frame)};
  for (const Slot slot : expr.freeVariables) {
    if (expr.operands[2].reads(slot)) inputs.push_back(slotIn(frame, slot));
  }
  return remember(&expr, view(inputs),
                  [&] { return Accumulation(*this, frame, inputs[1]).run(expr, *source.asCollection()); });
}

}  // namespace specimen
