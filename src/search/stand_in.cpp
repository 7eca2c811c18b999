#include "search/stand_in.hpp"

#include <algorithm>
#include <array>

#include "search/definedness.hpp"

namespace specimen {
namespace {

bool isNeverNull(const Expr& expr) {
  static constexpr std::array total{Op::Equal,    Op::NotEqual, Op::IsDefined, Op::IsUndefined, Op::Includes,
                                    Op::Excludes, Op::Count,    Op::SetOf,     Op::IsTrue};
  static constexpr std::array definedIfOperandsAre{
      Op::Not,      Op::And,          Op::Or,          Op::Xor,      Op::Implies,  Op::Less, Op::LessEqual,
      Op::Greater,  Op::GreaterEqual, Op::Add,         Op::Subtract, Op::Multiply, Op::Size, Op::IsEmpty,
      Op::NotEmpty, Op::IncludesAll,  Op::ExcludesAll, Op::AsSet,    Op::AsBag};
  const auto isAmong = [&](const auto& ops) { return std::ranges::any_of(ops, [&](Op op) { return expr.is(op); }); };
  if (const auto* literal = expr.as<node::Literal>()) return !literal->value.isNull();
  if (expr.as<node::Loop>() != nullptr) return !expr.is(LoopKind::Any) && isNeverNull(expr.operands[0]);
  if (expr.as<node::Let>() != nullptr) return isNeverNull(expr.operands[1]);
  if (expr.as<node::If>() != nullptr || isAmong(definedIfOperandsAre))
    return std::ranges::all_of(expr.operands, isNeverNull);
  return expr.as<node::AllInstances>() != nullptr || isAmong(total);
}

}  // namespace

std::optional<Domain> possibleValues(const Demands& demands, const Relaxation& relaxation, const Expr& term) {
  const Model& model = demands.model();
  Domain domain{.values = literalValues(model, term.type)};
  if (domain.values.empty()) return std::nullopt;
  const Risk risk = model.dialect == Dialect::Omg ? riskOf(demands, relaxation, term) : Risk{!isNeverNull(term)};
  if (risk.null) domain.add(Value());
  if (risk.invalid) domain.add(Value::invalid());
  return domain;
}

}  // namespace specimen
