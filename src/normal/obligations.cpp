#include "normal/obligations.hpp"

#include <algorithm>

#include "normal/conversions.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

Obligation hasTruth(const Expr& attribute, bool truth) {
  static const Expr yes = constantOf(Value::boolean(true), Type::of(TypeKind::Boolean));
  static const Expr no = constantOf(Value::boolean(false), Type::of(TypeKind::Boolean));
  return {ObligationKind::Equation, {&attribute, truth ? &yes : &no}};
}

/// A flag, a type, or that something is there, is mostly the premise of a rule, and what stands beside it the demand.
int appealOf(const Expr* option) {
  const Obligation obligation = obligationOf(*option);
  if (obligation.kind == ObligationKind::None || obligation.kind == ObligationKind::Kind) return 0;
  const bool isFlag = obligation.kind == ObligationKind::Equation && !option->is(Op::Equal);
  return isFlag || option->is(Op::IsDefined) ? 1 : 2;
}

}  // namespace

Obligation obligationOf(const Expr& condition) {
  const std::vector<Expr>& operands = condition.operands;
  if (condition.is(Op::IsTrue)) return obligationOf(operands[0]);
  if (condition.is(Op::And)) return {ObligationKind::All, chainOf(condition, Op::And)};
  if (condition.is(Op::Or)) {
    std::vector<const Expr*> options = chainOf(condition, Op::Or);
    std::vector<int> appeals(options.size());
    std::ranges::transform(options, appeals.begin(), appealOf);
    const auto best = std::max_element(appeals.rbegin(), appeals.rend());
    std::iter_swap(options.rbegin(), options.rbegin() + (best - appeals.rbegin()));
    return *best > 0 ? Obligation{ObligationKind::Any, std::move(options)} : Obligation{};
  }
  if (condition.is(LoopKind::ForAll)) return {ObligationKind::Each, {&condition}};
  if (condition.is(LoopKind::Exists) || condition.is(LoopKind::One)) return {ObligationKind::Witness, {&condition}};
  if (condition.is(Op::NotEmpty) || condition.is(Op::IsDefined))
    return {ObligationKind::Witness, {&withoutConversions(operands[0])}};
  if (condition.is(Op::Equal) && operands[0].is(Op::Size) && smallInteger(operands[1]) == 1)
    return {ObligationKind::Witness, {&withoutConversions(operands[0].operands[0])}};
  if (condition.is(Op::Equal)) return {ObligationKind::Equation, {&operands.front(), &operands.back()}};
  if (condition.is(Op::Includes) || condition.is(Op::IncludesAll))
    return {ObligationKind::Member, {&operands.front(), &operands.back()}};
  if (condition.as<node::Attribute>() != nullptr) return hasTruth(condition, true);
  if (condition.as<node::TypeOp>() != nullptr) return {ObligationKind::Kind, {&condition}};
  if (condition.as<node::If>() != nullptr || condition.as<node::Let>() != nullptr ||
      condition.as<node::Call>() != nullptr)
    return {ObligationKind::Nested, {&condition}};
  if (!condition.is(Op::Not)) return {};
  const Expr& denied = operands[0];
  if (denied.is(Op::Excludes)) return {ObligationKind::Member, {&denied.operands.front(), &denied.operands.back()}};
  return denied.as<node::Attribute>() != nullptr ? hasTruth(denied, false) : Obligation{};
}

std::vector<Obligation> obligationsOf(const Expr& condition) {
  Obligation obligation = obligationOf(condition);
  if (obligation.kind != ObligationKind::All) return {std::move(obligation)};
  std::vector<Obligation> obligations;
  for (const Expr* part : obligation.parts) std::ranges::move(obligationsOf(*part), std::back_inserter(obligations));
  return obligations;
}

}  // namespace specimen
