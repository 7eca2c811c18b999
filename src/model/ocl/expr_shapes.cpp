#include "model/ocl/expr_shapes.hpp"

namespace specimen {

bool isLiteral(const Expr& expr, const Value& value) {
  return expr.as<node::Literal>() != nullptr && expr.as<node::Literal>()->value == value;
}

bool isQuantifier(const Expr& expr) {
  return expr.is(LoopKind::ForAll) || expr.is(LoopKind::Exists) || expr.is(LoopKind::One);
}

std::vector<Binding*> bindingsOf(Expr::Node& binder) {
  std::vector<Binding*> bindings;
  if (auto* let = std::get_if<node::Let>(&binder)) bindings.push_back(&let->variable);
  if (auto* loop = std::get_if<node::Loop>(&binder)) {
    for (Binding& variable : loop->variables) bindings.push_back(&variable);
  }
  if (auto* iterate = std::get_if<node::Iterate>(&binder)) {
    for (Binding& variable : iterate->variables) bindings.push_back(&variable);
    bindings.push_back(&iterate->accumulator);
  }
  return bindings;
}

}  // namespace specimen
