#include "jobs/transformation/computed_strings.hpp"

#include <algorithm>

#include "jobs/analyze/scoped_expr.hpp"

namespace specimen {
namespace {

/// One side of `=`, `includes` or `includesAll`, with what the other side is made of.
struct Equated {
  std::vector<AttributeId> attributes;
  std::set<AttributeId> operands;
  bool computes = false;
};

Equated equated(const Model& model, const ScopedExpr& side, const ScopedExpr& other) {
  Equated found{attributesBehind(model, side)};
  for (const ScopedExpr& origin : originsOf(model, other)) {
    if (const auto attribute = storedAttributeOf(model, *origin.expr)) {
      found.operands.insert(*attribute);
    } else if (origin->as<node::Literal>() == nullptr) {
      found.computes = true;
      forEachScoped(model, origin, [&](const ScopedExpr& part) {
        std::ranges::copy(attributesBehind(model, part), std::inserter(found.operands, found.operands.end()));
      });
    }
  }
  return found;
}

bool isGivenSomewhere(const ObjectModel& given, AttributeId attribute) {
  return std::ranges::any_of(given.objects(), [&](ObjectId id) {
    return given.model().isKindOf(given[id].identity->cls, given.model().attributes[attribute].owner) &&
           given.field(id, attribute).isSet;
  });
}

}  // namespace

std::set<AttributeId> computedStrings(const Problem& problem) {
  const Model& model = *problem.model;
  std::vector<Equated> equations;
  for (const InvariantId id : model.invariants.ids()) {
    if (!problem.bounds.strings || problem.bounds.invariants[id].value != InvariantUse::Active) continue;
    forEachScoped(model, bodyOf(model.invariants[id]), [&](const ScopedExpr& expr) {
      const bool equates = expr->is(Op::Equal) || expr->is(Op::Includes) || expr->is(Op::IncludesAll);
      if (!equates || !innermost(expr->operands[0].type).is(TypeKind::String)) return;
      for (const std::size_t side : {0, 1})
        equations.push_back(equated(model, operandOf(expr, side), operandOf(expr, 1 - side)));
    });
  }
  std::set<AttributeId> computed;
  const auto isBeyondBounds = [&](AttributeId each) {
    return computed.contains(each) || problem.bounds.attributes[each].domain;
  };
  for (std::size_t before = 1; std::exchange(before, computed.size()) != computed.size();) {
    for (const auto& [attributes, operands, computes] : equations) {
      for (const AttributeId attribute : attributes) {
        // `code = code.toUpper()` only restricts it, but `path = parent.path + name` computes it.
        if (operands == std::set{attribute} || !(computes || std::ranges::any_of(operands, isBeyondBounds))) continue;
        computed.insert(attribute);
        if (computes && isGivenSomewhere(problem.given, attribute)) computed.insert(operands.begin(), operands.end());
      }
    }
  }
  return computed;
}

}  // namespace specimen
