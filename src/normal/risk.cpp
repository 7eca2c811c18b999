#include "normal/risk.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "normal/call_graph.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// Arithmetic fails on `*`, which any other Integer may be.
bool isFinite(const Expr& number) {
  if (const auto* literal = number.as<node::Literal>()) return literal->value.asNumeric() != nullptr;
  if (number.is(Op::Add) || number.is(Op::Subtract) || number.is(Op::Multiply))
    return std::ranges::all_of(number.operands, isFinite);
  return number.is(Op::Size) || number.is(Op::Count) || number.is(Op::Length);
}

class RiskAnalysis {
 public:
  RiskAnalysis(const Model& model, std::vector<Risk>& frame, const Guarantees* guarantees = nullptr)
      : model_(model), isOmg_(model.dialect == Dialect::Omg), frame_(frame), guarantees_(guarantees) {}

  Risk of(const Expr& expr) {
    if (const auto* literal = expr.as<node::Literal>())
      return {literal->value.isNull(), literal->value.isInvalid(), true};
    if (const auto* variable = expr.as<node::Variable>()) return frame_[variable->slot];
    if (expr.as<node::AllInstances>() != nullptr || expr.as<node::AllLinks>() != nullptr) return {};
    if (expr.operands.empty() || expr.as<node::Iterate>() != nullptr || expr.as<node::AtPre>() != nullptr)
      return anything();
    if (const Expr* body = guarantees_ != nullptr ? definitionOf(expr) : nullptr) return ofDefinition(expr, *body);
    const Risk first = of(expr.operands.front());
    for (const Binding& variable : variablesBoundBy(expr)) {
      if (frame_.size() <= variable.slot) frame_.resize(variable.slot + 1);
      frame_[variable.slot] = riskOfVariable(expr.node, variable.slot, first, model_.dialect);
    }
    Risk rest;
    for (const Expr& operand : std::span(expr.operands).subspan(1)) rest = either(rest, of(operand));
    if (expr.as<node::Let>() != nullptr) return rest;
    if (expr.as<node::If>() != nullptr) return either(failsIf(first.undefined()), rest);
    if (expr.as<node::Loop>() != nullptr) return either(failsIf(first.undefined()), ofLoop(expr, first, rest));
    return expr.as<node::Builtin>() != nullptr ? ofOperation(expr, first, rest) : ofOther(expr, first, rest);
  }

 private:
  static Risk either(Risk one, Risk other) {
    return {one.null || other.null, one.invalid || other.invalid, one.nullElement || other.nullElement};
  }
  Risk anything() const { return {true, isOmg_, true}; }
  Risk failsIf(bool fails) const { return {fails && !isOmg_, fails && isOmg_}; }

  const Expr* definitionOf(const Expr& use) const {
    if (const auto* call = use.as<node::Call>()) return onlyQueryOf(model_, call->operation);
    const auto* read = use.as<node::Attribute>();
    return read != nullptr && model_.attributes[read->attribute].derivation
               ? &*model_.attributes[read->attribute].derivation
               : nullptr;
  }

  Risk ofDefinition(const Expr& use, const Expr& body) {
    std::vector<Risk> frame = mapped(use.operands, [&](const Expr& operand) { return of(operand); });
    if (frame.front().null || std::ranges::any_of(frame, &Risk::invalid) || ++entered_ > budgets::definitionsEntered)
      return anything();
    std::swap(frame_, frame);
    const Risk risk = of(body);
    std::swap(frame_, frame);
    return risk;
  }

  /// Its source is defined.
  Risk ofLoop(const Expr& loop, Risk source, Risk body) const {
    switch (loop.as<node::Loop>()->kind) {
      case LoopKind::ForAll:
      case LoopKind::Exists:
        return isOmg_ ? body : Risk{};
      case LoopKind::One:
      case LoopKind::Select:
      case LoopKind::Reject:
      case LoopKind::SortedBy:
        return {false, isOmg_ && body.undefined(), source.nullElement};
      case LoopKind::Collect: {
        const Type& type = loop.operands[1].type;
        const bool givesMany = type.is(TypeKind::Collection);
        const Type& element = givesMany ? type.element() : type;
        const bool mayNest = element.is(TypeKind::Collection) || element.is(TypeKind::Any);
        return {false, body.invalid, body.null || mayNest || (givesMany && body.nullElement)};
      }
      case LoopKind::Closure:
        return {false, body.invalid, guarantees_ == nullptr || source.nullElement};
      case LoopKind::Any:
        return anything();
      default:
        return {false, body.invalid, true};
    }
  }

  Risk ofOperation(const Expr& expr, Risk first, Risk rest) const {
    const auto isAmong = [&](std::initializer_list<Op> ops) {
      return std::ranges::any_of(ops, [&](Op op) { return expr.is(op); });
    };
    const Risk all = either(first, rest);
    if (isAmong({Op::IsDefined, Op::IsUndefined, Op::IsInvalid, Op::IsTrue})) return {};
    if (isAmong({Op::Not, Op::And, Op::Or, Op::Xor, Op::Implies})) return all;
    if (isAmong({Op::Equal, Op::NotEqual})) return {false, all.invalid};
    if (expr.is(Op::SetOf))
      return {false, all.invalid,
              all.null && guarantees_ == nullptr && expr.operands[0].as<node::Navigate>() == nullptr};
    if (isAmong({Op::Includes, Op::Excludes, Op::Count})) return {false, all.invalid || (isOmg_ && first.null)};
    if (isAmong({Op::Including, Op::Excluding})) {
      return either(failsIf(first.null),
                    {false, all.invalid, first.nullElement || (rest.null && expr.is(Op::Including))});
    }
    const bool isTotal =
        isAmong({Op::Less,       Op::LessEqual,  Op::Greater,      Op::GreaterEqual, Op::Size,
                 Op::IsEmpty,    Op::NotEmpty,   Op::IncludesAll,  Op::ExcludesAll,  Op::AsSet,
                 Op::AsBag,      Op::AsSequence, Op::AsOrderedSet, Op::Union,        Op::Intersection,
                 Op::Difference, Op::Length,     Op::Concat,       Op::ToUpper,      Op::ToLower}) ||
        isAmong({Op::DateText, Op::Resource}) || isFinite(expr) ||
        (guarantees_ != nullptr && std::ranges::count(guarantees_->total, expr.as<node::Builtin>()->op) > 0);
    return isTotal ? either(failsIf(all.undefined()), {.nullElement = all.nullElement}) : anything();
  }

  Risk ofOther(const Expr& expr, Risk first, Risk rest) const {
    const Risk ofReceiver = failsIf(first.undefined() || rest.invalid);
    if (const auto* read = expr.as<node::Attribute>()) {
      const bool isSet = guarantees_ != nullptr && guarantees_->isSet(read->attribute);
      return model_.attributes[read->attribute].derivation ? anything() : either(ofReceiver, {!isSet, false, true});
    }
    if (const auto* step = expr.as<node::Navigate>();
        step != nullptr && guarantees_ != nullptr && expr.operands.size() == 1 && guarantees_->hasOnePartner(step->to))
      return ofReceiver;
    if (expr.as<node::Navigate>() != nullptr || expr.as<node::LinkObjects>() != nullptr ||
        expr.as<node::LinkEnd>() != nullptr)
      return either(ofReceiver, {.null = !expr.type.is(TypeKind::Collection)});
    if (const auto* test = expr.as<node::TypeOp>(); test != nullptr && test->kind != TypeOpKind::AsType) {
      if (!expr.type.is(TypeKind::Collection)) return failsIf(isOmg_ && first.undefined());
      return either(ofReceiver, {.nullElement = first.nullElement});
    }
    const Risk all = either(first, rest);
    if (expr.as<node::CollectionLiteral>() != nullptr) return {false, all.invalid, all.null};
    return expr.as<node::TupleLiteral>() != nullptr ? Risk{false, all.invalid} : anything();
  }

  const Model& model_;
  bool isOmg_;
  std::vector<Risk>& frame_;
  const Guarantees* guarantees_;
  std::size_t entered_ = 0;
};

}  // namespace

Risk riskInAnyState(const Model& model, const Expr& expr, std::vector<Risk>& frame) {
  return RiskAnalysis(model, frame).of(expr);
}

Risk riskUnder(const Guarantees& guarantees, const Model& model, const Expr& term) {
  std::vector<Risk> frame;
  return RiskAnalysis(model, frame, &guarantees).of(term);
}

Risk riskOfVariable(const Expr::Node& binder, Slot slot, Risk first, Dialect dialect) {
  if (std::holds_alternative<node::Let>(binder)) return first;
  const auto* iterate = std::get_if<node::Iterate>(&binder);
  if (iterate != nullptr && iterate->accumulator.slot == slot) return {true, dialect == Dialect::Omg, true};
  const auto* loop = std::get_if<node::Loop>(&binder);
  return {first.nullElement || (loop != nullptr && loop->kind == LoopKind::Closure), false, true};
}

}  // namespace specimen
