#include "normal/facts.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "model/ocl/join.hpp"
#include "normal/obligations.hpp"
#include "normal/size_facts.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// The attribute, if the expression is `variable.attribute`.
std::optional<AttributeId> attributeOf(const Expr& expr, Slot variable) {
  const auto* read = expr.as<node::Attribute>();
  return read != nullptr && isVariable(expr.operands[0], variable) ? std::optional(read->attribute) : std::nullopt;
}

/// Whether it is `allInstances`, perhaps filtered.
bool spansClass(const Expr& source) {
  const bool filters = source.is(LoopKind::Select) || source.is(Op::Excluding) || source.is(Op::Difference) ||
                       source.as<node::TypeOp>() != nullptr;
  return filters ? spansClass(source.operands[0]) : source.as<node::AllInstances>() != nullptr;
}

class FactReader {
 public:
  explicit FactReader(const Model& model) : model_(model) {}

  /// The condition is true for all values of the universals, unless one of `unless` is.
  void read(const Expr& condition, const Universals& universals, const std::vector<const Expr*>& unless) {
    const auto* instances =
        condition.as<node::Loop>() != nullptr ? condition.operands[0].as<node::AllInstances>() : nullptr;
    if (condition.is(Op::And)) {
      for (const Expr& operand : condition.operands) read(operand, universals, unless);
    } else if (condition.as<node::Let>() != nullptr || condition.is(Op::IsTrue)) {
      read(condition.operands.back(), universals, unless);
    } else if (condition.is(LoopKind::ForAll) && instances != nullptr) {
      Universals inner = universals;
      inner[iteratorOf(condition).slot] = instances->cls;
      read(condition.operands[1], inner, unless);
    } else {
      if (unless.empty()) addSizes(model_, condition, universals, facts_.sizes);
      if (unless.empty() && condition.is(LoopKind::IsUnique) && instances != nullptr)
        readKey(condition, {.cls = instances->cls, .unlessEmpty = classesBesides(universals, {})});
      condition.is(Op::Or) ? readOptions(condition, universals, unless) : readEquation(condition, universals, unless);
    }
  }

  Facts facts() && { return std::move(facts_); }

 private:
  void readKey(const Expr& loop, KeyFact key) {
    const Expr& body = loop.operands[1];
    for (const Expr& part : body.as<node::TupleLiteral>() != nullptr ? std::span(body.operands) : std::span(&body, 1)) {
      const auto attribute = attributeOf(part, iteratorOf(loop).slot);
      if (!attribute) return;
      key.attributes.push_back(*attribute);
    }
    facts_.keys.push_back(std::move(key));
  }

  void readOptions(const Expr& disjunction, const Universals& universals, const std::vector<const Expr*>& unless) {
    const std::vector<const Expr*> options = chainOf(disjunction, Op::Or);
    if (unless.size() + options.size() > budgets::mostDefinitionOptions) return;
    for (const Expr* option : options) {
      std::vector<const Expr*> others = unless;
      std::ranges::remove_copy(options, std::back_inserter(others), option);
      read(*option, universals, others);
    }
  }

  void readEquation(const Expr& condition, const Universals& universals, const std::vector<const Expr*>& unless) {
    const Obligation obligation = obligationOf(condition);
    for (std::size_t side = 0; obligation.kind == ObligationKind::Equation && side < 2; ++side) {
      for (const auto& [self, cls] : universals) {
        const auto attribute = attributeOf(*obligation.parts[side], self);
        const auto readsOnlySelf = [own = self](const Expr* expr) {
          return expr->freeVariables.size() == (expr->reads(own) ? 1 : 0);
        };
        const Expr* value = obligation.parts[1 - side];
        if (attribute && !model_.attributes[*attribute].derivation && readsOnlySelf(value) &&
            std::ranges::all_of(unless, readsOnlySelf))
          facts_.definitions.push_back({cls, self, *attribute, value, unless, classesBesides(universals, self)});
      }
    }
  }

  const Model& model_;
  Facts facts_;
};

}  // namespace

Facts factsOf(const Model& model, const Expr& form) {
  FactReader reader(model);
  reader.read(form, {}, {});
  return std::move(reader).facts();
}

std::vector<AttributeId> attributesComparedBy(const Expr& node) {
  const auto* loop = node.as<node::Loop>();
  if (loop == nullptr || !spansClass(node.operands[0])) return {};
  const Slot variable = loop->variables.back().slot;
  std::vector<AttributeId> attributes;
  if (loop->kind == LoopKind::IsUnique) {
    forEachNode(node.operands[1], [&](const Expr& part) {
      if (const auto attribute = attributeOf(part, variable)) attributes.push_back(*attribute);
    });
  }
  const std::optional<Join> join = findJoin(node, loop->variables.size() - 1);
  for (std::size_t i = 0; join && i < join->keys.size(); ++i) {
    const auto* probed = join->probes[i]->as<node::Attribute>();
    if (probed != nullptr && attributeOf(*join->keys[i], variable) == probed->attribute)
      attributes.push_back(probed->attribute);
  }
  return attributes;
}

}  // namespace specimen
