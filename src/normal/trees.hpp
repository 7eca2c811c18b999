#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "model/ocl/expr.hpp"

/// Measuring, comparing and renaming expressions, whatever they mean.
namespace specimen {

using SlotMap = std::map<Slot, Slot>;

std::size_t nodeCount(const Expr& expr);
std::size_t usesOf(const Expr& expr, Slot variable);

/// The variables that the node declares for its last operand.
std::vector<Binding> variablesBoundBy(const Expr& expr);
/// The first variable of a loop.
const Binding& iteratorOf(const Expr& loop);
bool isVariable(const Expr& expr, Slot slot);
/// `not`, `and`, `or`, `xor` or `implies`.
bool isConnective(const Expr& expr);
/// The value of a literal that is a whole number, and so small that sums and products of a few cannot overflow.
std::optional<std::int64_t> smallInteger(const Expr& expr);

/// Whether they differ only in spans, in the names of bound variables, and in that the free variables of `left` are
/// renamed.
bool isSameExpr(const Expr& left, const Expr& right, const SlotMap& renaming = {});

/// With each binder in the lowest slots from `next` on that no variable in scope has, as frames need it.
Expr withLowestSlots(Expr expr, Slot next, const SlotMap& renaming = {});

// Nodes that stand for no text.
Expr builtinOf(Op op, Type type, std::vector<Expr> operands);
Expr constantOf(Value value, Type type);
Expr variableOf(Slot slot, Type type);
/// That the size of the collection stands in this relation to the number.
Expr sizeIs(Expr collection, Op relation, std::int64_t number);

/// Moves them, where a list in braces would copy whole trees.
template <class... Operands>
std::vector<Expr> movedOperands(Operands... operands) {
  std::vector<Expr> list;
  list.reserve(sizeof...(operands));
  (list.push_back(std::move(operands)), ...);
  return list;
}

}  // namespace specimen
