#include "search/phrasing.hpp"

#include <algorithm>
#include <map>

#include "model/expr_shapes.hpp"
#include "search/reachable.hpp"

namespace specimen {
namespace {

/// What a comparison says if it is true.
std::optional<Occupancy> occupancyCompared(const Expr& comparison, std::size_t side) {
  const Expr& own = comparison.operands[side];
  const Expr& other = comparison.operands[1 - side];
  const bool isEqual = comparison.is(Op::Equal);
  const bool testsEquality = isEqual || comparison.is(Op::NotEqual);
  if (testsEquality && other.type.is(TypeKind::Void)) return Occupancy{&own, isEqual};
  if (!own.is(Op::Size)) return std::nullopt;
  const auto says = [&](Op ofLeft, Op ofRight) { return comparison.is(side == 0 ? ofLeft : ofRight); };
  const Expr* collection = &own.operands.front();
  const bool isOne = isLiteral(other, Value::integer(1));
  if (isLiteral(other, Value::integer(0)) && (testsEquality || says(Op::Greater, Op::Less)))
    return Occupancy{collection, isEqual};
  if (isOne && (isEqual || says(Op::GreaterEqual, Op::LessEqual))) return Occupancy{collection, false};
  if (isOne && says(Op::Less, Op::Greater)) return Occupancy{collection, true};
  return std::nullopt;
}

std::optional<Occupancy> occupancyIfTrue(const Expr& condition) {
  if (isQuantifier(condition)) return Occupancy{&condition, condition.is(LoopKind::ForAll)};
  const bool saysEmpty = condition.is(Op::IsEmpty) || condition.is(Op::IsUndefined);
  if (saysEmpty || condition.is(Op::NotEmpty) || condition.is(Op::IsDefined))
    return Occupancy{&condition.operands.front(), saysEmpty};
  if (condition.as<node::Builtin>() == nullptr || condition.operands.size() != 2) return std::nullopt;
  const std::optional<Occupancy> ofLeft = occupancyCompared(condition, 0);
  return ofLeft ? ofLeft : occupancyCompared(condition, 1);
}

class Inliner {
 public:
  Inliner(const Model& model, const Expr& root)
      : model_(model), nextSlot_(root.freeVariables.empty() ? 1 : root.freeVariables.back() + 1) {}

  /// Every variable that the expression binds gets a slot of its own, so that none captures another.
  Expr copy(const Expr& expr, std::map<Slot, Expr> meanings, int depth) {
    if (const auto* variable = expr.as<node::Variable>())
      return meanings.contains(variable->slot) ? meanings.at(variable->slot) : expr;
    Expr::Node node = expr.node;
    const std::vector<Binding*> binders = bindingsOf(node);
    std::vector<Expr> operands;
    for (const Expr& operand : expr.operands) {
      // Only the last operand is in the scope of the variables.
      for (Binding* binder : &operand == &expr.operands.back() ? binders : std::vector<Binding*>()) {
        meanings.insert_or_assign(binder->slot, makeExpr(node::Variable{nextSlot_}, binder->type, expr.span));
        binder->slot = nextSlot_++;
      }
      operands.push_back(copy(operand, meanings, depth));
    }
    const auto* call = expr.as<node::Call>();
    const Expr* body =
        call != nullptr && depth < deepestCall && callsLeft_ > 0 ? onlyQueryOf(model_, call->operation) : nullptr;
    if (body == nullptr) return makeExpr(std::move(node), expr.type, expr.span, std::move(operands));
    --callsLeft_;
    std::map<Slot, Expr> parameters;
    for (Expr& argument : operands) parameters.emplace(parameters.size(), std::move(argument));
    return copy(*body, std::move(parameters), depth + 1);
  }

 private:
  static constexpr int deepestCall = 3;

  const Model& model_;
  Slot nextSlot_;
  int callsLeft_ = 30;
};

}  // namespace

std::vector<Claim> claimsOf(const Expr& condition, bool truth) {
  if (condition.is(Op::Not)) return claimsOf(condition.operands[0], !truth);
  if (truth ? !condition.is(Op::And) : !condition.is(Op::Or) && !condition.is(Op::Implies))
    return {{&condition, truth}};
  std::vector<Claim> claims = claimsOf(condition.operands[0], truth || condition.is(Op::Implies));
  std::ranges::copy(claimsOf(condition.operands[1], truth), std::back_inserter(claims));
  return claims;
}

bool isEquation(const Claim& claim) {
  return claim.condition->is(claim.truth ? Op::Equal : Op::NotEqual);
}

std::optional<Occupancy> occupancyOf(const Expr& condition, bool truth) {
  const std::optional<Occupancy> ifTrue = occupancyIfTrue(condition);
  if (!ifTrue) return std::nullopt;
  return Occupancy{&withoutConversions(*ifTrue->of), ifTrue->isEmpty == truth};
}

const Expr& withoutConversions(const Expr& expr) {
  const auto* cast = expr.as<node::TypeOp>();
  const bool converts = expr.is(Op::AsSet) || expr.is(Op::AsBag) || expr.is(Op::AsSequence) ||
                        expr.is(Op::AsOrderedSet) || expr.is(Op::SetOf) ||
                        (cast != nullptr && cast->kind == TypeOpKind::AsType);
  return converts ? withoutConversions(expr.operands[0]) : expr;
}

Expr withQueriesInlined(const Model& model, const Expr& expr) {
  return Inliner(model, expr).copy(expr, {}, 0);
}

}  // namespace specimen
