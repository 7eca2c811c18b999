#include "search/keys.hpp"

#include <algorithm>
#include <array>

#include "model/join.hpp"
#include "search/reachable.hpp"

namespace specimen {
namespace {

/// Whether it is `allInstances`, perhaps filtered.
bool spansClass(const Expr& source) {
  if (source.as<node::AllInstances>() != nullptr) return true;
  const bool filters = source.is(LoopKind::Select) || source.is(LoopKind::Reject) || source.is(Op::Excluding) ||
                       source.is(Op::Difference) || source.as<node::TypeOp>() != nullptr;
  return filters && spansClass(source.operands[0]);
}

/// The attribute, if the expression is `variable.attribute`.
std::optional<AttributeId> attributeOf(const Expr& expr, Slot variable) {
  const auto* attribute = expr.as<node::Attribute>();
  const auto* owner = attribute != nullptr ? expr.operands[0].as<node::Variable>() : nullptr;
  return owner != nullptr && owner->slot == variable ? std::optional(attribute->attribute) : std::nullopt;
}

std::vector<AttributeId> attributesIn(const Expr& body, Slot variable) {
  std::vector<AttributeId> attributes;
  forEachNode(body, [&](const Expr& expr) {
    if (const auto attribute = attributeOf(expr, variable)) attributes.push_back(*attribute);
  });
  return attributes;
}

/// The attributes that the join compares with themselves.
std::vector<AttributeId> attributesIn(const std::optional<Join>& join, Slot variable) {
  std::vector<AttributeId> attributes;
  for (std::size_t i = 0; join && i < join->keys.size(); ++i) {
    const auto* probed = join->probes[i]->as<node::Attribute>();
    if (probed != nullptr && attributeOf(*join->keys[i], variable) == probed->attribute)
      attributes.push_back(probed->attribute);
  }
  return attributes;
}

std::vector<AttributeId> keyIn(const Expr& expr) {
  const bool countsValues =
      expr.is(Op::AsSet) || expr.is(Op::Count) || expr.is(Op::Excludes) || expr.is(LoopKind::IsUnique);
  if (countsValues && expr.operands[0].is(LoopKind::Collect) && spansClass(expr.operands[0].operands[0])) {
    const Expr& values = expr.operands[0];
    return attributesIn(values.operands[1], values.as<node::Loop>()->variables.front().slot);
  }
  const auto* loop = expr.as<node::Loop>();
  if (loop == nullptr || !spansClass(expr.operands[0])) return {};
  const Slot variable = loop->variables.back().slot;
  if (loop->kind == LoopKind::IsUnique) return attributesIn(expr.operands[1], variable);
  return attributesIn(findJoin(expr, loop->variables.size() - 1), variable);
}

}  // namespace

std::vector<std::vector<AttributeId>> likelyKeys(const Model& model) {
  std::vector<std::vector<AttributeId>> keys;
  for (const Invariant& invariant : model.invariants) {
    if (invariant.variableCount != 2) continue;
    for (const Expr* conjunct : chainOf(invariant.body, Op::And))
      keys.push_back(attributesIn(findJoin(*conjunct, std::array<Slot, 1>{1}, true), 1));
  }
  forEachReachable(model, rootsOf(model), [&](const Expr& expr) {
    if (auto key = keyIn(expr); !key.empty()) keys.push_back(std::move(key));
  });
  std::erase(keys, std::vector<AttributeId>{});
  std::ranges::stable_sort(keys, {}, &std::vector<AttributeId>::size);
  return keys;
}

}  // namespace specimen
