#include "engine/definedness.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "engine/reachable_expressions.hpp"

namespace specimen {
namespace {

constexpr Risk anyRisk{true, true, true};

class RiskAssessment {
 public:
  RiskAssessment(const Demands& demands, const Relaxation& relaxation, const Expr& term)
      : demands_(demands), model_(demands.model()), relaxation_(relaxation) {
    forEachRunBy(model_, {&term},
                 [this](const Expr& part) { meetsUnlimited_ |= innermost(part.type).is(TypeKind::UnlimitedNatural); });
  }

  /// `frame` has the risks of the variables.
  Risk of(const Expr& expr, std::vector<Risk> frame) {
    if (const auto* literal = expr.as<node::Literal>()) return {literal->value.isNull(), literal->value.isInvalid()};
    if (const auto* variable = expr.as<node::Variable>()) return frame[variable->slot];
    if (const auto* let = expr.as<node::Let>())
      return ofBody(expr, {let->variable}, of(expr.operands[0], frame), frame);
    if (const auto* loop = expr.as<node::Loop>()) {
      const Risk source = of(expr.operands[0], frame);
      return ofLoop(expr, source, ofBody(expr, loop->variables, {source.nullElement, false, true}, frame));
    }
    if (expr.as<node::Iterate>() != nullptr) return anyRisk;
    std::vector<Risk> operands;
    operands.reserve(expr.operands.size());
    for (const Expr& operand : expr.operands) operands.push_back(of(operand, frame));
    if (const auto* builtin = expr.as<node::Builtin>()) return ofOperation(builtin->op, operands);
    if (expr.as<node::AllInstances>() != nullptr) return {};
    if (expr.as<node::If>() != nullptr) {
      Risk branches = joined(std::span(operands).subspan(1));
      branches.invalid = branches.invalid || operands[0].undefined();
      return branches;
    }
    if (operands.empty() || operands[0].undefined() || joined(operands).invalid) return anyRisk;
    return ofFeature(expr, std::move(operands));
  }

 private:
  static Risk joined(std::span<const Risk> risks) {
    return {std::ranges::any_of(risks, &Risk::null), std::ranges::any_of(risks, &Risk::invalid),
            std::ranges::any_of(risks, &Risk::nullElement)};
  }

  Risk ofBody(const Expr& binder, const std::vector<Binding>& variables, Risk each, std::vector<Risk> frame) {
    frame.resize(std::max<std::size_t>(frame.size(), variables.back().slot + 1));
    for (const Binding& variable : variables) frame[variable.slot] = each;
    return of(binder.operands.back(), std::move(frame));
  }

  static Risk ofLoop(const Expr& loop, Risk source, Risk body) {
    const bool fails = source.undefined() || body.invalid;
    if (loop.is(LoopKind::ForAll) || loop.is(LoopKind::Exists)) return {body.null, fails};
    if (loop.is(LoopKind::IsUnique)) return {false, fails};
    if (loop.is(LoopKind::Closure)) return {false, fails, source.nullElement};
    if (loop.is(LoopKind::Collect) || loop.is(LoopKind::CollectNested)) {
      const Type& type = loop.operands[1].type;
      const Type& element = type.is(TypeKind::Collection) ? type.element() : type;
      const bool mayNest = element.is(TypeKind::Collection) || element.is(TypeKind::Any);
      return {false, fails, body.null || mayNest || (type.is(TypeKind::Collection) && body.nullElement)};
    }
    return loop.is(LoopKind::Any) ? anyRisk : Risk{false, fails || body.null, source.nullElement};
  }

  Risk ofOperation(Op op, std::span<const Risk> operands) const {
    const auto isAmong = [op](std::initializer_list<Op> ops) { return std::ranges::count(ops, op) > 0; };
    const Risk all = joined(operands);
    if (isAmong({Op::IsDefined, Op::IsUndefined, Op::IsInvalid, Op::IsTrue})) return {};
    if (isAmong({Op::Not, Op::And, Op::Or, Op::Xor, Op::Implies})) return all;
    if (isAmong({Op::Equal, Op::NotEqual, Op::SetOf})) return {false, all.invalid};
    if (isAmong({Op::Includes, Op::Excludes, Op::Count, Op::Excluding}))
      return {false, all.invalid || operands[0].null, operands[0].nullElement};
    const bool isTotal =
        isAmong({Op::Less,         Op::LessEqual,   Op::Greater,      Op::GreaterEqual, Op::Size,   Op::IsEmpty,
                 Op::NotEmpty,     Op::IncludesAll, Op::ExcludesAll,  Op::AsSet,        Op::AsBag,  Op::AsSequence,
                 Op::AsOrderedSet, Op::Union,       Op::Intersection, Op::Difference,   Op::Length, Op::Concat,
                 Op::ToUpper,      Op::ToLower,     Op::StartsWith,   Op::EndsWith,     Op::Find}) ||
        (isAmong({Op::Add, Op::Subtract, Op::Multiply, Op::Negate, Op::Abs}) && !meetsUnlimited_);
    return isTotal ? Risk{false, all.undefined(), all.nullElement} : anyRisk;
  }

  /// The receiver is defined, and no argument is invalid.
  Risk ofFeature(const Expr& expr, std::vector<Risk> operands) {
    if (const auto* test = expr.as<node::TypeOp>()) return test->kind == TypeOpKind::AsType ? anyRisk : Risk{};
    if (const auto* navigation = expr.as<node::Navigate>())
      return {!expr.type.is(TypeKind::Collection) && (operands.size() > 1 || !isAlwaysLinked(navigation->to))};
    const Expr* body = nullptr;
    if (const auto* call = expr.as<node::Call>()) body = onlyQueryOf(model_, call->operation);
    if (const auto* read = expr.as<node::Attribute>()) {
      const std::optional<Expr>& derivation = model_.attributes[read->attribute].derivation;
      if (!derivation) return {!isAlwaysSet(read->attribute), false, true};
      body = &*derivation;
    }
    return body != nullptr && ++entered_ <= budgets::definitionsEntered ? of(*body, std::move(operands)) : anyRisk;
  }

  bool keeps(const Requirement& requirement) const {
    return std::ranges::count(demands_.all(), requirement) > 0 && relaxation_.keeps(requirement);
  }

  bool isAlwaysLinked(EndId id) const {
    const End& end = model_.ends[id];
    return !end.multiplicity.allows(0) && !end.multiplicity.isMany() && keeps({Need::Multiplicity, id.index}) &&
           std::ranges::all_of(model_.associations[end.association].ends,
                               [&](EndId each) {
                                 return model_.ends[each].qualifiers.empty() && model_.ends[each].redefinedBy.empty();
                               }) &&
           !model_.associations[end.association].linkClass;
  }

  /// The bound says nothing of given objects.
  bool isAlwaysSet(AttributeId id) const {
    const auto hasGivenObjects = [&](ClassId cls) { return demands_.givenCount(cls) > 0; };
    return demands_.bounds().attributes[id].defined.min.value == unlimited && keeps({Need::DefinedMin, id.index}) &&
           std::ranges::none_of(model_.classes[model_.attributes[id].owner].descendants, hasGivenObjects);
  }

  const Demands& demands_;
  const Model& model_;
  const Relaxation& relaxation_;
  bool meetsUnlimited_ = false;  ///< Arithmetic fails on `*`.
  std::size_t entered_ = 0;
};

}  // namespace

Risk riskOf(const Demands& demands, const Relaxation& relaxation, const Expr& term) {
  return RiskAssessment(demands, relaxation, term).of(term, {});
}

}  // namespace specimen
