#include "search/sizes.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "search/core.hpp"
#include "search/reachable.hpp"

namespace specimen {
namespace {

std::int64_t largestNumberIn(const Expr& root) {
  Number largest = 0;
  forEachNode(root, [&](const Expr& expr) {
    const auto* literal = expr.as<node::Literal>();
    if (literal != nullptr && literal->value.asNumeric() != nullptr)
      largest = std::max(largest, literal->value.asNumeric()->number.floor());
  });
  return *std::min<Number>(largest, static_cast<std::int64_t>(limits::objectSlots)).toInt();
}

/// The maxes that limit the size of a collection: those of the objects or of the attribute that it starts from.
void addMaxesOf(const Expr& collection, Problem& problem, std::vector<std::int64_t*>& maxes) {
  const Model& model = *problem.model;
  if (!collection.type.is(TypeKind::Collection)) return;
  if (const auto* attribute = collection.as<node::Attribute>())
    maxes.push_back(&problem.bounds.attributes[attribute->attribute].size.max.value);
  if (!collection.type.element().is(TypeKind::Class)) {
    if (!collection.operands.empty()) addMaxesOf(collection.operands[0], problem, maxes);
    return;
  }
  for (const ClassId cls : model.classes[collection.type.element().classId()].descendants) {
    if (model.classes[cls].hasObjects()) maxes.push_back(&problem.bounds.classes[cls].count.max.value);
  }
}

}  // namespace

std::int64_t makeRoomForSizes(Problem& problem, std::vector<const Expr*> roots) {
  std::int64_t largest = 0;
  forEachRunBy(*problem.model, std::move(roots), [&](const Expr& expr) {
    const bool compares = expr.as<node::Builtin>() != nullptr && expr.type.is(TypeKind::Boolean) &&
                          expr.operands.size() == 2 && !expr.operands[0].type.is(TypeKind::Boolean);
    for (std::size_t side = 0; compares && side < 2; ++side) {
      std::vector<std::int64_t*> maxes;
      const std::function<void(const Expr&)> addSizes = [&](const Expr& number) {
        if (number.is(Op::Size) || number.is(Op::Count)) return addMaxesOf(number.operands[0], problem, maxes);
        if (number.is(Op::Add) || number.is(Op::Subtract) || number.is(Op::Multiply))
          std::ranges::for_each(number.operands, addSizes);
      };
      addSizes(expr.operands[side]);
      const std::int64_t number = maxes.empty() ? 0 : largestNumberIn(expr.operands[1 - side]);
      for (std::int64_t* max : maxes) {
        if (*max == unlimited || *max + leastExtraObjects > number) continue;
        *max = number + 1 - leastExtraObjects;
        largest = std::max(largest, number);
      }
    }
  });
  return largest;
}

}  // namespace specimen
