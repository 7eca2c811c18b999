#include "engine/behaviour/contract_facts.hpp"

#include <algorithm>

#include "engine/reachable_expressions.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

class ContractReader {
 public:
  ContractReader(const Model& model, OperationId operation, const std::set<AttributeId>& attributes)
      : model_(model),
        operation_(model.operations[operation]),
        resultSlot_(static_cast<Slot>(operation_.parameters.size() + 1)),
        open_(attributes),
        isResultOpen_(operation_.result.has_value()) {
    for (const Condition& condition : operation_.postconditions)
      std::ranges::copy(chainOf(condition.body, Op::And), std::back_inserter(conjuncts_));
  }

  ValueFacts read(const std::vector<const Expr*>& promises) && {
    findHolders(promises);
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
      for (const auto& [attribute, holders] : facts_.holders) hasGrown = define(attribute, holders) || hasGrown;
      hasGrown = defineResult() || hasGrown;
    }
    for (const Expr* conjunct : conjuncts_) {
      if (readsOnly(*conjunct, true)) facts_.local.insert(conjunct);
      if (conjunct->as<node::Builtin>() == nullptr) continue;
      for (const Expr& operand : conjunct->operands) {
        if (readsOnly(operand, true)) facts_.local.insert(&operand);
      }
    }
    return std::move(facts_);
  }

 private:
  void forEachLaterRead(std::vector<const Expr*> roots, const std::function<void(const Expr&)>& visit) const {
    std::set<const Expr*> earlier;
    forEachRunBy(model_, std::move(roots), [&](const Expr& expr) {
      if (expr.as<node::AtPre>() != nullptr) earlier.insert(&expr.operands.front());
      if (!earlier.contains(&expr)) visit(expr);
    });
  }

  void findHolders(const std::vector<const Expr*>& promises) {
    // The multiplicities of derived ends may read any object's attributes.
    if (std::ranges::any_of(model_.ends, [](const End& end) { return end.derivation.has_value(); })) return;
    std::set<const Expr*> inFrame;
    for (const Expr* conjunct : conjuncts_) forEachNode(*conjunct, [&](const Expr& part) { inFrame.insert(&part); });
    std::set<AttributeId> readElsewhere;
    forEachLaterRead(promises, [&](const Expr& expr) {
      const auto* read = expr.as<node::Attribute>();
      if (read == nullptr || !open_.contains(read->attribute)) return;
      const auto* holder = expr.operands[0].as<node::Variable>();
      if (holder != nullptr && holder->slot < resultSlot_ && inFrame.contains(&expr)) {
        facts_.holders[read->attribute].insert(holder->slot);
      } else {
        readElsewhere.insert(read->attribute);
      }
    });
    for (const AttributeId attribute : readElsewhere) facts_.holders.erase(attribute);
  }

  static bool isScalar(const Type& type) {
    return type.parts.empty() && !type.is(TypeKind::Class) && !type.is(TypeKind::Any);
  }

  /// Whether it reads no links or objects of the new state, and no values that are still open but, perhaps, scalars.
  bool readsOnly(const Expr& whole, bool withOpenScalars) const {
    const auto isAllowed = [&](const Type& type) { return withOpenScalars && isScalar(type); };
    bool does = !isResultOpen_ || !whole.reads(resultSlot_) || isAllowed(*operation_.result);
    forEachLaterRead({&whole}, [&](const Expr& expr) {
      const auto* read = expr.as<node::Attribute>();
      if ((read != nullptr && open_.contains(read->attribute) && !isAllowed(expr.type)) ||
          expr.as<node::Navigate>() != nullptr || expr.as<node::LinkObjects>() != nullptr ||
          expr.as<node::AllLinks>() != nullptr || expr.as<node::AllInstances>() != nullptr ||
          expr.as<node::ObjectNamed>() != nullptr)
        does = false;
    });
    return does;
  }

  std::optional<ValueFacts::Definition> equationFor(const std::function<bool(const Expr&)>& isTarget) const {
    for (const Expr* conjunct : conjuncts_) {
      for (std::size_t side = 0; side < 2 && conjunct->is(Op::Equal); ++side) {
        const Expr& target = conjunct->operands[side];
        const Expr& source = conjunct->operands[1 - side];
        if (isTarget(target) && conforms(model_, source.type, target.type) && readsOnly(source, false))
          return ValueFacts::Definition{&target, &source};
      }
    }
    return std::nullopt;
  }

  bool define(AttributeId attribute, const std::set<Slot>& holders) {
    if (!open_.contains(attribute)) return false;
    std::vector<ValueFacts::Definition> definitions;
    for (const Slot holder : holders) {
      const auto found = equationFor([&](const Expr& expr) { return isAttributeOf(expr, attribute, holder); });
      if (!found) return false;
      definitions.push_back(*found);
    }
    facts_.definitions.insert(facts_.definitions.end(), definitions.begin(), definitions.end());
    facts_.defined.insert(attribute);
    open_.erase(attribute);
    return true;
  }

  bool defineResult() {
    if (!isResultOpen_) return false;
    const auto found = equationFor([&](const Expr& expr) { return isVariable(expr, resultSlot_); });
    if (!found) return false;
    facts_.definitions.push_back(*found);
    facts_.definesResult = true;
    isResultOpen_ = false;
    return true;
  }

  const Model& model_;
  const Operation& operation_;
  Slot resultSlot_;
  std::set<AttributeId> open_;
  bool isResultOpen_;
  std::vector<const Expr*> conjuncts_;
  ValueFacts facts_;
};

}  // namespace

ValueFacts valueFactsOf(const Model& model, OperationId operation, const std::vector<const Expr*>& promises,
                        const std::set<AttributeId>& attributes) {
  return ContractReader(model, operation, attributes).read(promises);
}

}  // namespace specimen
