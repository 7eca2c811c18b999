#include "jobs/analyze/probes.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/budgets.hpp"
#include "engine/reachable_expressions.hpp"
#include "model/ocl/expr_shapes.hpp"
#include "normal/conditions.hpp"

namespace specimen {
namespace {

using namespace condition;

/// Whether it reads as the exception in `exception or demand`.
bool isException(const Expr& expr) {
  return expr.is(Op::Not) || expr.is(Op::IsEmpty) || expr.is(Op::IsUndefined) ||
         (expr.is(Op::Equal) && isLiteral(expr.operands[1], Value()));
}

Expr passing(const Expr& expr) {
  const auto& operands = expr.operands;
  if (expr.is(Op::And)) return either(passing(operands[0]), passing(operands[1]));
  if (expr.is(Op::Implies)) return both(operands[0], passing(operands[1]));
  if (expr.is(Op::Or) && isException(operands[0])) return both(negation(operands[0]), passing(operands[1]));
  if (expr.is(LoopKind::ForAll)) return exists(operands[0], expr.as<node::Loop>()->variables, passing(operands[1]));
  if (const auto* binder = expr.as<node::Let>()) return let(binder->variable, operands[0], passing(operands[1]));
  if (expr.as<node::If>() != nullptr) {
    if (isLiteral(operands[2], Value::boolean(true))) return both(operands[0], passing(operands[1]));
    if (isLiteral(operands[1], Value::boolean(true))) return both(negation(operands[0]), passing(operands[2]));
  }
  return constant(true);
}

/// Moves all slots up by `offset`, and `past` beyond those that are bound.
void shift(Expr& expr, Slot offset, Slot& past) {
  if (auto* variable = std::get_if<node::Variable>(&expr.node)) variable->slot += offset;
  for (Slot& slot : expr.freeVariables) slot += offset;
  for (Binding* binding : bindingsOf(expr.node)) past = std::max(past, (binding->slot += offset) + 1);
  for (Expr& operand : expr.operands) shift(operand, offset, past);
}

/// Follows undefined values from the navigations up to the root of an expression.
class Trails {
 public:
  /// What has become of the undefined value.
  enum class Effect {
    Undefined,  ///< The expression is undefined.
    Hole,       ///< It is a collection with an undefined element.
    NotTrue,    ///< A quantifier has counted it as false.
    Invalid,    ///< An operation on it has failed, in OMG's dialect.
  };
  struct Trail {
    Span span;
    EndId end;
    Expr condition;  ///< Under which it has that effect.
    Effect effect = Effect::Undefined;
    std::optional<Slot> variable;           ///< Set while the trail starts at a variable of a `let` that is still open.
    Effect ofVariable = Effect::Undefined;  ///< What that variable is taken to be.
  };

  Trails(const Model& model, Slot firstFree) : model_(model), firstFree_(firstFree) {}

  std::vector<Trail> of(const Expr& expr) {
    if (const auto* variable = expr.as<node::Variable>()) {
      if (!letSlots_.contains(variable->slot)) return {};
      std::vector<Trail> starts{{.condition = constant(true), .variable = variable->slot}};
      if (model_.dialect == Dialect::Omg)
        starts.push_back({{}, {}, constant(true), Effect::Invalid, variable->slot, Effect::Invalid});
      return starts;
    }
    if (expr.as<node::Let>() != nullptr) return ofLet(expr);
    std::vector<Trail> trails;
    if (const auto end = optionalEndOf(expr))
      trails.push_back({expr.span, *end, both(negation(isUndefined(expr.operands[0])), isUndefined(expr))});
    if (const auto inlined = inlining(expr)) {
      ++depth_;
      std::vector<Trail> inner = of(*inlined);
      --depth_;
      for (Trail& trail : inner) {
        trail.condition = both(negation(isUndefined(expr.operands[0])), std::move(trail.condition));
        trails.push_back(std::move(trail));
      }
    }
    std::vector<const Expr*> operands;
    if (expr.is(Op::And) || expr.is(Op::Or)) {
      operands = chainOf(expr, expr.as<node::Builtin>()->op);
    } else {
      for (const Expr& operand : expr.operands) operands.push_back(&operand);
    }
    for (std::size_t index = 0; index < operands.size(); ++index) {
      for (Trail& trail : of(*operands[index])) {
        if (passUp(trail, expr, index)) trails.push_back(std::move(trail));
      }
    }
    return trails;
  }

 private:
  std::optional<EndId> optionalEndOf(const Expr& expr) const {
    if (expr.type.is(TypeKind::Collection)) return std::nullopt;
    std::optional<EndId> end;
    if (const auto* navigation = expr.as<node::Navigate>()) end = navigation->to;
    if (const auto* navigation = expr.as<node::LinkObjects>()) {
      const End& from = model_.ends[navigation->from];
      end = model_.associations[from.association].ends[from.position == 0 ? 1 : 0];
    }
    const bool hasKeys = expr.operands.size() > 1;
    return end && (hasKeys || model_.ends[*end].multiplicity.allows(0)) ? end : std::nullopt;
  }

  /// A call or a derived attribute as its body within a `let` for each argument.
  std::optional<Expr> inlining(const Expr& expr) {
    const Expr* body = nullptr;
    if (const auto* attribute = expr.as<node::Attribute>()) {
      if (const auto& derivation = model_.attributes[attribute->attribute].derivation) body = &*derivation;
    } else if (const auto* call = expr.as<node::Call>()) {
      body = onlyQueryOf(model_, call->operation);
    }
    if (body == nullptr || depth_ >= budgets::inlinedCalls) return std::nullopt;
    Expr inlined = *body;
    const Slot first = firstFree_;
    firstFree_ += static_cast<Slot>(expr.operands.size());
    shift(inlined, first, firstFree_);
    for (auto place = static_cast<Slot>(expr.operands.size()); place-- > 0;) {
      const Expr& argument = expr.operands[place];
      inlined = makeExpr(node::Let{{"", argument.type, first + place}}, expr.type, {}, {argument, std::move(inlined)});
    }
    return inlined;
  }

  std::vector<Trail> ofLet(const Expr& expr) {
    const Binding& variable = expr.as<node::Let>()->variable;
    const std::vector<Trail> ofValue = of(expr.operands[0]);
    letSlots_.insert(variable.slot);
    std::vector<Trail> ofBody = of(expr.operands[1]);
    letSlots_.erase(variable.slot);
    std::vector<Trail> trails;
    for (Trail& trail : ofBody) {
      trail.condition = let(variable, expr.operands[0], std::move(trail.condition));
      if (trail.variable != variable.slot) {
        trails.push_back(std::move(trail));
        continue;
      }
      for (const Trail& start : ofValue) {
        if (start.effect == trail.ofVariable)
          trails.push_back({start.span, start.end, both(start.condition, trail.condition), trail.effect, start.variable,
                            start.ofVariable});
      }
    }
    return trails;
  }

  /// Makes a trail of an operand one of its parent, unless it ends there.
  bool passUp(Trail& trail, const Expr& parent, std::size_t operand) const {
    const auto require = [&](Expr more) { trail.condition = both(std::move(trail.condition), std::move(more)); };
    if (parent.as<node::If>() != nullptr && operand > 0) {
      trail.condition =
          both(operand == 1 ? parent.operands[0] : negation(parent.operands[0]), std::move(trail.condition));
      return true;
    }
    if (model_.dialect == Dialect::Omg) return passUpInOmg(trail, parent, operand);
    if (const auto* loop = parent.as<node::Loop>(); loop != nullptr && operand == 1) {
      const bool quantifies = isQuantifier(parent);
      if (!quantifies && (loop->kind != LoopKind::Collect || trail.effect == Effect::NotTrue)) return false;
      trail.condition = exists(parent.operands[0], loop->variables, std::move(trail.condition));
      trail.effect = quantifies ? Effect::NotTrue : Effect::Hole;
      if (quantifies && loop->kind != LoopKind::ForAll) require(isNotTrue(parent));
      return true;
    }
    if (trail.effect == Effect::NotTrue) {
      const bool mayStillHold = parent.is(Op::Or) || (parent.is(Op::Implies) && operand == 1);
      if (mayStillHold) require(isNotTrue(parent));
      return mayStillHold || parent.is(Op::And);
    }
    if (trail.effect == Effect::Hole && parent.type.is(TypeKind::Collection)) return true;
    if (neverUndefined(parent) || (parent.as<node::Iterate>() != nullptr && operand == 2)) return false;
    trail.effect = Effect::Undefined;
    require(isUndefined(parent));
    return true;
  }

  /// Here nothing counts an undefined value as false, and only a test for it stops an invalid one.
  static bool passUpInOmg(Trail& trail, const Expr& parent, std::size_t operand) {
    const auto* loop = parent.as<node::Loop>();
    if (loop != nullptr && operand == 1) {
      trail.condition = exists(parent.operands[0], loop->variables, std::move(trail.condition));
      if (loop->kind == LoopKind::Collect && trail.effect != Effect::Invalid) trail.effect = Effect::Hole;
    }
    if (trail.effect == Effect::Hole && parent.type.is(TypeKind::Collection)) return true;
    const bool tests = parent.is(Op::IsDefined) || parent.is(Op::IsUndefined) || parent.is(Op::IsInvalid);
    const bool takesNull = neverUndefined(parent) || parent.as<node::CollectionLiteral>() != nullptr;
    if (tests || (takesNull && trail.effect != Effect::Invalid) ||
        (parent.as<node::Iterate>() != nullptr && operand == 2))
      return false;
    const auto* typeOp = parent.as<node::TypeOp>();
    if (typeOp == nullptr || typeOp->kind != TypeOpKind::AsType) trail.effect = Effect::Invalid;
    trail.condition = both(std::move(trail.condition), isUndefined(parent));
    return true;
  }

  static bool neverUndefined(const Expr& expr) {
    return std::ranges::any_of(
        std::array{Op::Equal, Op::NotEqual, Op::IsDefined, Op::IsUndefined, Op::SetOf, Op::Includes, Op::Excludes},
        [&](Op op) { return expr.is(op); });
  }

  const Model& model_;
  Slot firstFree_;
  std::set<Slot> letSlots_;
  int depth_ = 0;
};

}  // namespace

std::optional<Expr> getsPastGuards(const Invariant& invariant) {
  Expr passes = passing(invariant.body);
  if (isLiteral(passes, Value::boolean(true))) return std::nullopt;
  return forSomeContext(invariant, std::move(passes));
}

std::vector<RiskyNavigation> riskyNavigations(const Model& model, const Invariant& invariant) {
  Expr body = invariant.body;
  Slot firstFree = invariant.variableCount;
  shift(body, 0, firstFree);
  std::vector<RiskyNavigation> navigations;
  for (Trails::Trail& trail : Trails(model, firstFree).of(body)) {
    Expr spoils = forSomeContext(invariant, std::move(trail.condition));
    if (invariant.existential) spoils = both(std::move(spoils), negation(holds(invariant)));
    navigations.push_back({trail.span, trail.end, std::move(spoils)});
  }
  return navigations;
}

}  // namespace specimen
