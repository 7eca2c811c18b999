#include "normal/trees.hpp"

#include "base/overloaded.hpp"
#include "model/ocl/expr_shapes.hpp"

namespace specimen {
namespace {

/// Apart from their variables.
bool isSameNode(const Expr::Node& left, const Expr::Node& right) {
  const auto other = [&]<class Node>(const Node&) -> const Node& { return std::get<Node>(right); };
  return left.index() == right.index() &&
         std::visit(
             Overloaded{
                 [&](const node::Literal& it) { return identical(it.value, other(it).value); },
                 [&](const node::Construct& it) { return it.constructor == other(it).constructor; },
                 [&](const node::Part& it) { return it.name == other(it).name; },
                 [&](const node::Attribute& it) { return it.attribute == other(it).attribute; },
                 [&](const node::Navigate& it) { return it.from == other(it).from && it.to == other(it).to; },
                 [&](const node::LinkObjects& it) { return it.from == other(it).from; },
                 [&](const node::LinkEnd& it) { return it.end == other(it).end; },
                 [&](const node::AllInstances& it) { return it.cls == other(it).cls; },
                 [&](const node::AllLinks& it) { return it.association == other(it).association; },
                 [&](const node::Builtin& it) { return it.op == other(it).op; },
                 [&](const node::Call& it) { return it.operation == other(it).operation; },
                 [&](const node::TypeOp& it) { return it.kind == other(it).kind && it.target == other(it).target; },
                 [&](const node::Loop& it) { return it.kind == other(it).kind; },
                 [&](const node::InState& it) { return it.state == other(it).state; },
                 [&](const node::ObjectLiteral& it) { return it.features == other(it).features; },
                 [&](const node::Unknown& it) { return it.cause == other(it).cause; },
                 [](const auto&) { return true; }},
             left);
}

Slot renamed(Slot slot, const SlotMap& renaming) {
  const auto found = renaming.find(slot);
  return found != renaming.end() ? found->second : slot;
}

}  // namespace

std::size_t nodeCount(const Expr& expr) {
  std::size_t count = 0;
  forEachNode(expr, [&](const Expr&) { ++count; });
  return count;
}

std::size_t usesOf(const Expr& expr, Slot variable) {
  if (!expr.reads(variable)) return 0;
  std::size_t uses = expr.as<node::Variable>() != nullptr ? 1 : 0;
  for (const Expr& operand : expr.operands) uses += usesOf(operand, variable);
  return uses;
}

std::vector<Binding> variablesBoundBy(const Expr& expr) {
  if (const auto* let = expr.as<node::Let>()) return {let->variable};
  if (const auto* loop = expr.as<node::Loop>()) return loop->variables;
  const auto* iterate = expr.as<node::Iterate>();
  if (iterate == nullptr) return {};
  std::vector<Binding> variables = iterate->variables;
  variables.push_back(iterate->accumulator);
  return variables;
}

const Binding& iteratorOf(const Expr& loop) {
  return loop.as<node::Loop>()->variables.front();
}

bool isVariable(const Expr& expr, Slot slot) {
  return expr.as<node::Variable>() != nullptr && expr.as<node::Variable>()->slot == slot;
}

bool isConnective(const Expr& expr) {
  return expr.is(Op::And) || expr.is(Op::Or) || expr.is(Op::Xor) || expr.is(Op::Implies) || expr.is(Op::Not);
}

std::optional<std::int64_t> smallInteger(const Expr& expr) {
  constexpr std::int64_t limit = std::int64_t{1} << 20U;
  const auto* literal = expr.as<node::Literal>();
  const Numeric* numeric = literal != nullptr ? literal->value.asNumeric() : nullptr;
  const auto whole = numeric != nullptr ? numeric->number.toInt() : std::nullopt;
  return whole && -limit < *whole && *whole < limit ? whole : std::nullopt;
}

bool isSameExpr(const Expr& left, const Expr& right, const SlotMap& renaming) {
  if (const auto* variable = left.as<node::Variable>()) return isVariable(right, renamed(variable->slot, renaming));
  if (!isSameNode(left.node, right.node) || left.operands.size() != right.operands.size() || left.type != right.type ||
      left.type.names != right.type.names)
    return false;
  const std::vector<Binding> own = variablesBoundBy(left);
  const std::vector<Binding> theirs = variablesBoundBy(right);
  if (own.size() != theirs.size()) return false;
  SlotMap inner = renaming;
  for (std::size_t i = 0; i < own.size(); ++i) inner[own[i].slot] = theirs[i].slot;
  for (std::size_t i = 0; i < left.operands.size(); ++i) {
    if (!isSameExpr(left.operands[i], right.operands[i], i + 1 == left.operands.size() ? inner : renaming))
      return false;
  }
  return true;
}

Expr withLowestSlots(Expr expr, Slot next, const SlotMap& renaming) {
  if (auto* variable = std::get_if<node::Variable>(&expr.node)) variable->slot = renamed(variable->slot, renaming);
  const std::vector<Binding*> variables = bindingsOf(expr.node);
  for (Expr& operand : expr.operands) {
    if (variables.empty() || &operand != &expr.operands.back()) {
      operand = withLowestSlots(std::move(operand), next, renaming);
      continue;
    }
    SlotMap inner = renaming;
    for (Binding* variable : variables) {
      inner[variable->slot] = next;
      variable->slot = next++;
    }
    operand = withLowestSlots(std::move(operand), next, inner);
  }
  return makeExpr(std::move(expr.node), std::move(expr.type), expr.span, std::move(expr.operands));
}

Expr builtinOf(Op op, Type type, std::vector<Expr> operands) {
  return makeExpr(node::Builtin{op}, std::move(type), {}, std::move(operands));
}

Expr constantOf(Value value, Type type) {
  return makeExpr(node::Literal{std::move(value)}, std::move(type), {});
}

Expr variableOf(Slot slot, Type type) {
  return makeExpr(node::Variable{slot}, std::move(type), {});
}

Expr sizeIs(Expr collection, Op relation, std::int64_t number) {
  const Type integer = Type::of(TypeKind::Integer);
  Expr size = builtinOf(Op::Size, integer, movedOperands(std::move(collection)));
  return builtinOf(relation, Type::of(TypeKind::Boolean),
                   movedOperands(std::move(size), constantOf(Value::integer(number), integer)));
}

}  // namespace specimen
